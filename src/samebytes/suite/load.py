"""Reading a folder of vectors (spec/vectors.md)."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from samebytes.reference.canonical import fingerprint
from samebytes.reference.operations import OPS_OF_KIND, Input
from samebytes.suite.resources import VECTORS
from samebytes.system.problem import Problem
from samebytes.system.reading import label, read_bytes, read_json

MANIFEST = "manifest.json"
EDITED = "has been edited"
# The digests of released suites, so that no edited manifest passes for one of them.
_RELEASED = {
    "1.0.0": "sha256:54815cf544f2ed7119b4a36e69645a52a933480b94cf082fdfb40397e17f7d54",
    "1.1.0": "sha256:5e1c161f88f8926e02f2ca44b450841af9af40fa5dd63f09493e567b3fd60605",
    "1.2.0": "sha256:a47f1ecebf6e2aa2a988cdbd9eab7b24552f968d4a725dec65e21fe1eabebb6b",
}


class Vector(TypedDict):
    id: str
    level: str
    clauses: list[str]
    since: str
    note: str
    same_as: NotRequired[str]
    differs_from: NotRequired[str]
    input: dict[str, Any]
    expect: dict[str, Any]


@dataclass(frozen=True)
class Suite:
    version: str | None
    digest: str | None
    vectors: dict[str, list[Vector]]  # by kind
    withdrawn: list[str]
    unverified: str | None  # why the manifest does not vouch for these vectors


def load_vectors(kind: str) -> list[Vector]:
    """The vectors of one kind, such as `json` or `chain`, as stored."""
    if kind not in OPS_OF_KIND:
        raise ValueError(f"no vectors of kind {kind!r}; the kinds are {', '.join(OPS_OF_KIND)}")
    return load_suite().vectors[kind]


def load_suite(folder: Path = VECTORS) -> Suite:
    """The groups that the folder's manifest names, or without a manifest, all of them."""
    if not folder.is_dir():
        raise Problem(f"{label(folder)} is not a folder of vectors; `samebytes vendor` makes one")
    if not (folder / MANIFEST).exists():
        others = {*folder.glob("*.schema.json"), *folder.glob("keys-*.json")}
        paths = sorted(set(folder.glob("*.json")) - others)
        if not paths:
            raise Problem(f"{label(folder)} has no vectors; name the folder that holds {MANIFEST}")
        return Suite(None, None, _by_kind(paths), [], f"there is no {MANIFEST}")
    manifest = read_manifest(folder)
    extra = [name for name in manifest.get("extra_files", ()) if Path(name).stem in OPS_OF_KIND]
    vectors = _by_kind([folder / name for name in (*manifest["files"], *extra)])
    unverified = "; ".join(f"{name} {edit}" for name, edit in edits_in(folder, manifest).items())
    version, withdrawn = manifest["version"], manifest["withdrawn"]
    return Suite(version, fingerprint(manifest), vectors, withdrawn, unverified or None)


def files_of(manifest: Any) -> dict[str, str]:
    """The SHA-256 of every file that a manifest names."""
    return {**manifest["files"], **manifest.get("extra_files", {})}


def read_manifest(folder: Path) -> Any:
    return _read(folder / MANIFEST, "manifest")


def edits_in(folder: Path, manifest: Any) -> dict[str, str]:
    """What has happened to each file that is not as its suite published it."""
    edits = {name: edit_of(folder / name, digest) for name, digest in files_of(manifest).items()}
    ours, version = read_manifest(VECTORS), manifest["version"]
    published = (_RELEASED | {ours["version"]: fingerprint(ours)}).get(version)
    if published not in (None, fingerprint(manifest)):
        edits[MANIFEST] = f"is not that of suite {version}"
    return {name: edit for name, edit in edits.items() if edit}


def edit_of(path: Path, digest: str) -> str | None:
    if not path.exists():
        return "is missing"
    data = read_bytes(path)
    if hashlib.sha256(data).hexdigest() == digest:
        return None
    if hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest() == digest:
        return "has had its line ends changed to CRLF"
    return EDITED


def input_of(given: Mapping[str, Any]) -> Input:
    """What an operation takes, from a vector's `input` or a protocol request."""
    if "json_base64" in given:
        text = base64.b64decode(given["json_base64"])
    elif "json" in given:
        text = str.encode(given["json"])
    else:
        return given
    return {"json": text, "key": given["key"]} if "key" in given else text


def stored_input(given: Input) -> dict[str, Any]:
    """The reverse of `input_of`."""
    if not isinstance(given, bytes):
        is_outline = "key" in given
        return stored_input(given["json"]) | {"key": given["key"]} if is_outline else dict(given)
    text = given.decode(errors="replace")
    if text.encode() == given and "\0" not in text:
        return {"json": text}
    return {"json_base64": base64.b64encode(given).decode()}


def _by_kind(paths: list[Path]) -> dict[str, list[Vector]]:
    vectors: dict[str, list[Vector]] = {kind: [] for kind in OPS_OF_KIND}
    for path in paths:
        group = _read(path, "vectors")
        vectors.get(group["kind"], []).extend(group["vectors"])
    for name, uses in Counter(v["id"] for some in vectors.values() for v in some).most_common(1):
        if uses > 1:
            raise Problem(f"{uses} vectors have the id {name}")
    return vectors


def _read(path: Path, schema: str) -> Any:
    if path.parent == VECTORS:  # the tests hold our own copy to the schemas, which is slow
        return json.loads(path.read_bytes())

    from samebytes.suite.schemas import schema_violation

    document = read_json(path)
    if violation := schema_violation(document, schema):
        raise Problem(f"{label(path)} is not a {schema} file that this release reads: {violation}")
    return document
