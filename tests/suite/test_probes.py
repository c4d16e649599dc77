"""The probes are what spec/probes.md says, and their expectations are the reference's."""

import hashlib
import json
import re

import pytest
from support import ROOT, blocks

from samebytes.reference.operations import OPERATIONS
from samebytes.suite.probes import PROBE_IDS, probes

PAGE = (ROOT / "spec" / "probes.md").read_text("utf-8")
TEMPLATE, PIECE_LINES = blocks("spec/probes.md", "text")
PIECES = {word: rest for word, *rest in (row.split(None, 2) for row in PIECE_LINES.splitlines())}
ROWS = {
    cells[0]: cells[1:]
    for line in re.findall(r"^\| (`probes/.*) \|$", PAGE, re.MULTILINE)
    if (cells := [cell.strip("`") for cell in line.split(" | ")])
}
REQUESTS = [name for name in PROBE_IDS if "request" in name]
CUT_ESCAPE = rb"([^\\]\\|\\u\w{0,3})$"
EDITS = {
    "probes/link-removed": lambda parts: parts[:1090] + parts[1091:],
    "probes/link-changed": lambda parts: [*parts[:1091], ("part1091", "0"), *parts[1092:]],
    "probes/links-swapped": lambda parts: [*parts[:1090], parts[1091], parts[1090], *parts[1092:]],
}


@pytest.fixture(scope="module")
def built():
    return {(probe.id, probe.op): probe for probe in probes(OPERATIONS)}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def request_from_the_page(name):
    text = TEMPLATE.rstrip("\n")
    for word, (count, piece) in PIECES.items():
        copies = range(int(count) * int(ROWS[name][0]))
        text = text.replace(word, "".join(piece.replace("#", str(n)) for n in copies))
    return text.replace('"質問 0?"', '"質問 0!"') if name.endswith("edited") else text


def chain_of(parts):
    links = [{"name": name, "digest": sha256(text.encode())} for name, text in parts]
    digests = "".join(link["digest"] for link in links)
    return [*links, {"name": "prefix", "digest": sha256(digests.encode())}]


def test_the_page_defines_every_probe():
    assert set(re.findall("`(probes/.+?)`", PAGE)) == set(PROBE_IDS)


def test_they_come_smallest_first_and_only_for_the_operations_asked(built):
    sizes = [probe.size for probe in built.values()]
    assert sizes == sorted(sizes)
    assert tuple(dict.fromkeys(name for name, _ in built)) == PROBE_IDS
    assert {op for _, op in built} == set(OPERATIONS)
    assert [(probe.id, probe.op) for probe in probes(["chain"])] == [
        ("probes/large-prompt", "chain")
    ]


@pytest.mark.parametrize("name", REQUESTS)
def test_a_request_is_built_as_the_page_says_and_the_reference_agrees(built, name):
    _, size, fingerprint = ROWS[name]
    text = request_from_the_page(name).encode()
    canonical = OPERATIONS["canonicalize"](text)
    assert (f"{len(text):,}", f"sha256:{sha256(canonical)}") == (size, fingerprint)
    for op, expected in [("canonicalize", canonical), ("fingerprint", fingerprint)]:
        agrees = built[name, op] == (name, op, text, expected, len(text))
        assert agrees, op  # or pytest would compare megabytes line by line


def test_the_prompt_is_built_as_the_page_says(built):
    text, tools = json.loads(f'"{PIECES["TEXT"][1]}"'), request_from_the_page(REQUESTS[0])
    fragments = [{"source": f"App::Part{n % 1100}", "content": f"{text}{n}"} for n in range(3300)]
    fragments.append({"source": "App::Document", "content": text * 14000})
    parts = [
        (f"part{n}", f"{text}{n}\n\n{text}{n + 1100}\n\n{text}{n + 2200}") for n in range(1100)
    ]
    chain = chain_of([*parts, ("document", text * 14000), ("tool_schemas", tools)])
    probe = built["probes/large-prompt", "chain"]
    agrees = probe.input == {"fragments": fragments, "tool_serial": tools}
    assert agrees
    assert probe.expected == chain
    assert f"has {len(chain)} links, and its `prefix` is\n`{chain[-1]['digest']}`" in PAGE


@pytest.mark.parametrize("name", EDITS)
def test_a_pair_of_chains_is_built_as_the_page_says(built, name):
    parts = [(f"part{n}", str(n)) for n in range(1100)]
    given = {"current": chain_of(EDITS[name](parts)), "previous": chain_of(parts)}
    _, *results, prefix = ROWS[name]
    assert given["current"][-1]["digest"] == prefix
    for op, result in zip(["invalidation", "divergence"], results, strict=True):
        assert (built[name, op].input, built[name, op].expected) == (given, json.loads(result))


@pytest.mark.parametrize("side", ["input", "expected"])
def test_every_usual_buffer_ends_inside_a_character_and_inside_an_escape(built, side):
    texts = [getattr(built[name, "canonicalize"], side) for name in REQUESTS]
    for power in range(10, 22):
        ends = [(text, at) for text in texts for at in range(2**power, len(text), 2**power)]
        assert any(text[at] & 0xC0 == 0x80 for text, at in ends), power
        cut_escape = (re.search(CUT_ESCAPE, text[at - 6 : at]) for text, at in ends)
        assert power > 19 or any(cut_escape), power
