"""The spec and the vectors cite each other truly."""

import json
import re
from decimal import Decimal

import pytest
from suite.stored import (
    BY_ID,
    GROUPS,
    MANIFEST,
    PAIRS,
    VECTORS,
    group_of,
    input_bytes,
    of_kind,
    strings_in,
)
from support import ROOT
from tools import fill_vectors

from samebytes.suite.clauses import clauses
from samebytes.suite.probes import PROBE_IDS

PAGES = {path.name: path.read_text("utf-8") for path in sorted((ROOT / "spec").glob("*.md"))}
SPEC = "\n".join(PAGES.values())
WITH_RESULT = [vector for vector in of_kind("json") if "canonical" in vector["expect"]]


def depth(value):
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(depth, value), default=0) if isinstance(value, list) else 0


def rulings_needed(vector):
    """The rulings that an input rests on, judged from the input and not from what it cites."""
    integers, decimals = [], []
    value = json.loads(input_bytes(vector), parse_int=integers.append, parse_float=decimals.append)
    points = {ord(character) for text in strings_in(value) for character in text}
    rests_on = {
        "RULE-1": any(abs(int(text)) >= 2**53 for text in integers),
        "RULE-2": any(float(text) == 0 != Decimal(text) for text in decimals),
        "RULE-3": any(0xFDD0 <= point <= 0xFDEF or point & 0xFFFE == 0xFFFE for point in points),
        "RULE-4": depth(value) > 20,
    }
    return {clause for clause, needed in rests_on.items() if needed}


def test_every_clause_heading_is_read_once():
    assert sorted(re.findall(r"^#+ ([A-Z]+-\d+)", SPEC, re.MULTILINE)) == sorted(clauses())


def test_every_clause_is_the_main_one_of_some_vector_or_pair():
    of_pairs = {{"different": "LAW-1", "same": "LAW-2"}.get(pair["expect"]) for pair in PAIRS}
    assert {vector["clauses"][0] for vector in VECTORS} | of_pairs - {None} == set(clauses())


def test_vectors_cite_only_real_clauses():
    assert {clause for vector in VECTORS for clause in vector["clauses"]} <= set(clauses())


def test_a_vector_has_the_level_of_its_main_clause():
    assert [v["id"] for v in VECTORS if v["level"] != clauses()[v["clauses"][0]].level] == []


def test_the_spec_and_the_suite_share_a_version():
    assert PAGES["README.md"].partition("\n")[0].endswith(f"version {MANIFEST['version']}")


def test_the_groups_are_those_that_the_spec_lists():
    rows = re.findall(r"^\| (`.+?`) \| (`json`|its own name) \|", PAGES["vectors.md"], re.MULTILINE)
    assert {name: group["kind"] for name, group in GROUPS.items()} == {
        name: "json" if kind == "`json`" else name
        for names, kind in rows
        for name in re.findall("`(.+?)`", names)
    }


def test_every_id_that_the_spec_cites_exists():
    cited = set(re.findall(r"(?:`|^vector +)([a-z-]+/[a-z][a-z0-9-]*)(?:`|$)", SPEC, re.MULTILINE))
    assert (
        {"divergence/swap", "invalidation/swap-is-unseen"}
        <= cited
        <= {*BY_ID, *PROBE_IDS, *(pair["id"] for pair in PAIRS)}
    )


@pytest.mark.parametrize(
    "name", [name for name in PAGES if fill_vectors.EXAMPLE.search(PAGES[name])]
)
def test_each_example_shows_its_vector_under_a_clause_that_it_tests(name):
    page = PAGES[name]
    assert fill_vectors.with_examples(page, VECTORS) == page
    for example in fill_vectors.EXAMPLE.finditer(page):
        clause = fill_vectors.CLAUSE_HEADING.findall(page, 0, example.start())[-1]
        assert clause in BY_ID[example[1]]["clauses"], example[1]


def test_rulings_stand_in_their_own_group_and_nothing_else_does():
    for vector in WITH_RESULT:
        expected = {vector["clauses"][0]} if group_of(vector) == "rulings" else set()
        assert rulings_needed(vector) == expected, vector["id"]
    citing = [v for v in VECTORS if any(clause.startswith("RULE-") for clause in v["clauses"])]
    assert citing == GROUPS["rulings"]["vectors"]


def test_refusals_stand_in_their_groups_with_the_code_of_their_clause():
    assert {
        (group_of(vector), vector["clauses"][0], vector["expect"].get("refused"))
        for vector in VECTORS
        if "refused" in vector["expect"] or group_of(vector) in ("refusals", "parsing")
    } == {
        ("refusals", "REF-1", "lone-surrogate"),
        ("refusals", "REF-2", "non-finite-number"),
        ("parsing", "REF-3", "duplicate-name"),
        ("parsing", "REF-4", "invalid-json"),
        ("parsing", "REF-5", "invalid-json"),
        ("parsing", "NUM-5", None),
        ("chain", "CHAIN-7", "reserved-category"),
        *(
            ("outline", "OUT-6", code)
            for code in ("invalid-key", "lone-surrogate", "non-finite-number")
        ),
    }


def test_no_vector_asks_what_the_spec_leaves_open():
    assert [v["id"] for v in of_kind("json") if input_bytes(v).startswith(b"\xef\xbb\xbf")] == []
    assert max(depth(json.loads(input_bytes(vector))) for vector in WITH_RESULT) == 100


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("chain/interleaved-a-b-a", "chain/grouped-a-a-b"),
        ("chain/separator-inside-a-fragment", "chain/two-fragments-are-joined"),
    ],
)
def test_prompts_that_a_chain_cannot_tell_apart_have_one_chain(one, other):
    assert BY_ID[one]["expect"] == BY_ID[other]["expect"]


@pytest.mark.parametrize(
    ("name", "prefix_held", "result"),
    [
        ("invalidation/swap-is-unseen", False, None),
        ("invalidation/later-change-hides-removal", False, "memory"),
        ("invalidation/rename-is-blamed", True, "notes"),
        ("divergence/rename-is-no-change", True, None),
    ],
)
def test_a_blind_spot_is_as_the_spec_tells_it(name, prefix_held, result):
    given = BY_ID[name]["input"]
    assert (given["current"][-1] == given["previous"][-1]) == prefix_held
    assert BY_ID[name]["expect"] == {"result": result}
