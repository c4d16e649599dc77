"""Complete new vectors, and refresh everything that is derived from the vectors.

To add a vector, put its `id`, `clauses`, `note` and `input` in its group's file and run this.
It fills in `level`, `since` and `expect`, and then brings the manifest, the spec's version and
examples, and the ledger of released ids up to date. It changes no expectation and no row of the
ledger, so to redo a vector that was never released, first delete its `expect` and its row.
"""

import hashlib
import json
import re
import sys
from collections import Counter
from pathlib import Path

from samebytes import InputError
from samebytes.reference.canonical import canonicalize, fingerprint
from samebytes.reference.operations import OPERATIONS
from samebytes.reference.outline import outline_json
from samebytes.suite.clauses import clauses
from samebytes.suite.load import MANIFEST, input_of
from samebytes.suite.schemas import schema_violation
from samebytes.system.printable import count, visible, visible_bytes
from samebytes.system.problem import Problem
from samebytes.system.reading import read_json

ROOT = Path(__file__).resolve().parents[2]
LEDGER = "tests/suite/released.tsv"
LEDGER_HEADER = "id\tlevel\tdigest"
FIRST_KINDS = ("json", "chain", "invalidation", "divergence")  # SUITE-4
MEMBER_ORDER = "id level clauses since note same_as differs_from input expect".split()  # noqa: SIM905
EXAMPLE = re.compile(r"^```text\nvector +(\S+)\n.*?^```$", re.MULTILINE | re.DOTALL)
CLAUSE_HEADING = re.compile(r"^### ([A-Z]+-\d+) ", re.MULTILINE)


def expectation(kind, stored):
    """What the reference makes of a vector's input."""
    given = input_of(stored)
    try:
        if kind == "outline":
            return {"outline": canonicalize(outline_json(given["json"], given["key"])).decode()}
        if kind != "json":
            return {"result": OPERATIONS[kind](given)}
        return {
            "canonical": OPERATIONS["canonicalize"](given).decode(),
            "fingerprint": OPERATIONS["fingerprint"](given),
        }
    except InputError as error:
        return {"refused": error.code}


def completed(vector, kind, version):
    try:
        filled = {
            "level": clauses()[vector["clauses"][0]].level,
            "since": version,
            "expect": expectation(kind, vector["input"]),
        }
    except (LookupError, TypeError, ValueError) as error:
        needs = f"a clause of the spec and an input of kind {kind}"
        raise Problem(f"{vector.get('id')} needs {needs} ({error!r})") from None
    filled |= vector
    return {name: filled[name] for name in MEMBER_ORDER if name in filled} | filled


def layout(document):
    return json.dumps(document, indent=2) + "\n"


def ledger_row(vector):
    """Its level (for a pair, its expectation), and the digest of what may never change."""
    if "input" not in vector:
        meaning = {name: vector.get(name) for name in ("a", "b", "urls", "expect")}
        return vector["expect"], fingerprint(meaning)
    return vector["level"], fingerprint({"input": vector["input"], "expect": vector["expect"]})


def read_ledger(root):
    """The level and digest that each id was released with."""
    rows = [line.split("\t") for line in (root / LEDGER).read_text("ascii").splitlines() if line]
    return {name: (level, digest) for name, level, digest in rows[1:]}


def ledger_text(released, vectors):
    new = {v["id"]: ledger_row(v) for v in vectors if v["id"] not in released}
    rows = ["\t".join([name, *row]) for name, row in (released | new).items()]
    return "\n".join([LEDGER_HEADER, *rows, ""])


def with_examples(page, vectors):
    """A page of the spec, with each example block drawn afresh from its vector."""
    by_id = {vector["id"]: vector for vector in vectors}

    def block(found):
        if found[1] not in by_id:
            raise Problem(f"the spec has an example of {found[1]}, which is not a vector")
        vector = by_id[found[1]]
        under_fp_1 = CLAUSE_HEADING.findall(page, 0, found.start())[-1:] == ["FP-1"]
        rows = [
            ("vector", [vector["id"]]),
            ("input", _input_lines(vector["input"])),
            ("result", _result_lines(vector["expect"], under_fp_1)),
        ]
        return "\n".join(["```text", *_aligned(rows), "```"])

    return EXAMPLE.sub(block, page)


def _aligned(rows):
    width = max(len(label) for label, _ in rows) + 2
    return [
        ("" if index else label).ljust(width) + line
        for label, lines in rows
        for index, line in enumerate(lines)
    ]


def _input_lines(stored):
    if "fragments" in stored:
        fragments = [_json(fragment) for fragment in stored["fragments"]] or ["[]"]
        return _aligned([("fragments", fragments), ("tool_serial", [_json(stored["tool_serial"])])])
    if "current" in stored:
        return _aligned([(side, [_value(stored[side])]) for side in ("previous", "current")])
    if "key" in stored:
        text = visible_bytes(input_of(stored)["json"])
        return _aligned([("json", [text]), ("key", [_json(stored["key"])])])
    return [visible_bytes(input_of(stored))]


def _result_lines(expect, with_fingerprint):
    if "refused" in expect:
        return [f"refused ({expect['refused']})"]
    if "result" in expect:
        return [_value(expect["result"])]
    if "outline" in expect:
        return [visible(expect["outline"])]
    if with_fingerprint:
        return _aligned([(name, [visible(expect[name])]) for name in ("canonical", "fingerprint")])
    return [visible(expect["canonical"])]


def _value(value):
    if value and isinstance(value, list):
        return visible(" ".join(f"{link['name']}={link['digest'][:8]}" for link in value))
    return _json(value)


def _json(value):
    return visible(json.dumps(value, ensure_ascii=False))


def wanted_files(root):
    """The text that each file should have. Nothing is written until all of it is known."""
    folder = root / "vectors"
    manifest = read_json(folder / MANIFEST) | {"files": {}, "extra_files": {}}
    files, vectors = {}, []
    for path in sorted(set(folder.glob("*.json")) - {folder / MANIFEST}):
        if path.name.startswith("keys-"):  # fill_pairs.py writes these
            files[path] = path.read_text("ascii")
            group = json.loads(files[path])
            vectors += group["pairs"]
        else:
            group = read_json(path)
            group["vectors"] = [
                completed(vector, group["kind"], manifest["version"]) for vector in group["vectors"]
            ]
            if violation := schema_violation(group, "vectors"):
                raise Problem(f"{path.name} {violation}")
            vectors += group["vectors"]
            files[path] = layout(group)
        listed = manifest["files" if group["kind"] in FIRST_KINDS else "extra_files"]
        listed[path.name] = hashlib.sha256(files[path].encode()).hexdigest()
    uses = Counter(vector["id"] for vector in vectors)
    if repeated := [name for name in uses if uses[name] > 1]:
        raise Problem(f"more than one vector has the id {repeated[0]}")
    files[folder / MANIFEST] = layout(manifest)
    files[root / LEDGER] = ledger_text(read_ledger(root), vectors)
    for page in sorted((root / "spec").glob("*.md")):
        files[page] = with_examples(page.read_text("utf-8"), vectors)
    title = root / "spec" / "README.md"
    files[title] = re.sub(r"(?<=version )\S+", manifest["version"], files[title], count=1)
    return files


def fill(root):
    """Bring a checkout up to date, and give the paths that changed."""
    files = {path: text.encode() for path, text in wanted_files(root).items()}
    changed = [path for path, data in files.items() if path.read_bytes() != data]
    for path in changed:
        path.write_bytes(files[path])
    return [path.relative_to(root).as_posix() for path in changed]


if __name__ == "__main__":
    try:
        written = fill(ROOT)
    except Problem as problem:
        print(problem, file=sys.stderr)
        sys.exit(2)
    print(*written, f"{count(len(written), 'file')} changed", sep="\n")
