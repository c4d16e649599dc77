"""The committed vectors as any user would load them: with a stock parser, and no samebytes."""

import base64
import json

from support import ROOT

FOLDER = ROOT / "vectors"
MANIFEST = json.loads((FOLDER / "manifest.json").read_bytes())
_FILES = {path.stem: json.loads(path.read_bytes()) for path in sorted(FOLDER.glob("*.json"))}
GROUPS = {name: file for name, file in _FILES.items() if "vectors" in file}
PAIR_FILES = {file["api"]: file for file in _FILES.values() if "pairs" in file}
PAIRS = [pair for file in PAIR_FILES.values() for pair in file["pairs"]]
VECTORS = [vector for group in GROUPS.values() for vector in group["vectors"]]
BY_ID = {vector["id"]: vector for vector in VECTORS}


def group_of(vector):
    return vector["id"].partition("/")[0]


def kind_of(vector):
    return GROUPS[group_of(vector)]["kind"]


def of_kind(*kinds):
    return [vector for vector in VECTORS if kind_of(vector) in kinds]


def input_bytes(vector):
    given = vector["input"]
    return given["json"].encode() if "json" in given else base64.b64decode(given["json_base64"])


def strings_in(value):
    """Every name and every string in a JSON value."""
    if isinstance(value, dict):
        return strings_in([*value, *value.values()])
    if isinstance(value, list):
        return [text for item in value for text in strings_in(item)]
    return [value] if isinstance(value, str) else []
