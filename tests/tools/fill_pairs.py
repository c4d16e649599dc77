"""Add to vectors/keys-*.json each pair that key_pairs/ gives and that is not there yet.

It changes no stored pair. Run fill_vectors.py afterwards, for the manifest and the ledger.
"""

import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from tools.key_pairs.apis import APIS  # noqa: E402
from tools.key_pairs.members import member_pairs  # noqa: E402
from tools.key_pairs.mistakes import mistake_pairs  # noqa: E402
from tools.key_pairs.pair import text_of  # noqa: E402
from tools.key_pairs.spellings import spelling_pairs  # noqa: E402

TITLES = {
    "chat": "OpenAI's Chat Completions",
    "responses": "OpenAI's Responses",
    "anthropic": "Anthropic's Messages",
    "gemini": "Gemini's generateContent",
}
# What comes of leaving out a free member.
NOTES = {
    **dict.fromkeys(
        ["/user", "/safety_identifier", "/metadata", "/labels"],
        "Requests from different users share answers.",
    ),
    "/stream": "A streamed call and a plain one share an entry, which must be replayed either way.",
}


def pairs_of(api, version):
    """Every pair that the sources give, as it is stored."""
    pairs = {}
    for pair in (*member_pairs(api), *mistake_pairs(api), *spelling_pairs(api)):
        words = re.findall("[a-z0-9]+", re.sub("[',]", "", pair.name.lower()))
        stored = {
            "id": f"keys-{api.name}/{'-'.join(words)}",
            "since": version,
            "expect": pair.expect,
            "change": pair.change,
            "pointer": pair.pointer,
            "a": text_of(pair.a),
            "b": text_of(pair.b),
        }
        if pair.change == "value" and pair.pointer in NOTES:
            stored["note"] = NOTES[pair.pointer]
        if api.name == "gemini":
            stored["urls"] = list(pair.urls or (api.url(), api.url()))
        if pairs.setdefault(stored["id"], stored) != stored:
            sys.exit(f"two pairs have the id {stored['id']}")
    return list(pairs.values())


def file_text(api, pairs):
    """A pair a line, which keeps the file small and its changes readable."""
    description = (
        f"Pairs of requests to {TITLES[api.name]}, and whether a key may be the same for both."
    )
    head = {"format": 1, "kind": "keys", "api": api.name, "description": description}
    lines = ",\n".join(json.dumps(pair, separators=(",", ":")) for pair in pairs)
    return f'{json.dumps(head)[:-1]}, "pairs": [\n{lines}\n]}}\n'


if __name__ == "__main__":
    manifest = json.loads((ROOT / "vectors/manifest.json").read_bytes())
    for api in APIS.values():
        path = ROOT / f"vectors/keys-{api.name}.json"
        stored = json.loads(path.read_bytes())["pairs"] if path.exists() else []
        taken = {pair["id"] for pair in stored} | set(manifest["withdrawn"])
        new = [pair for pair in pairs_of(api, manifest["version"]) if pair["id"] not in taken]
        path.write_bytes(file_text(api, stored + new).encode())
        print(f"{path.name}: {len(new)} new, {len(stored) + len(new)} in all")
