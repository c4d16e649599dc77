"""A reader can cite any rule by version and id, and each rule has a test."""

import re
import tomllib
from collections import Counter

import yaml
from suite.stored import MANIFEST, of_kind
from support import ROOT

from samebytes.suite.clauses import clauses

PAGES = {path.name: path.read_text("utf-8") for path in sorted((ROOT / "spec").glob("*.md"))}
SPEC = "\n\n".join(PAGES.values())
RULES = re.findall(r"\*\*([A-Z]+-\d+)\*\*", SPEC)
RULE_TESTS = tomllib.loads((ROOT / "tests/suite/rule_tests.toml").read_text("utf-8"))


def test_each_rule_stands_once_and_none_leaves_a_gap():
    ids = [*RULES, *clauses()]
    families = Counter(name.partition("-")[0] for name in ids)
    numbered = [f"{family}-{n + 1}" for family, count in families.items() for n in range(count)]
    assert sorted(ids) == sorted(numbered)


def test_each_rule_can_be_linked_to():
    assert [name for name in RULES if f'<a id="{name.lower()}"></a>**{name}**' not in SPEC] == []


def test_each_rule_has_a_test():
    assert {name for name, tests in RULE_TESTS.items() if tests} == set(RULES)


def test_each_named_test_exists():
    named = {tuple(test.split("::")) for tests in RULE_TESTS.values() for test in tests}
    sources = {path: (ROOT / "tests" / path).read_text("utf-8") for path, _ in named}
    assert [name for path, name in named if f"\ndef {name}(" not in sources[path]] == []


def test_whatever_binds_has_an_id():
    outside_clauses = re.sub(r"^### [A-Z]+-\d+ .*?(?=^#|\Z)", "", SPEC, flags=re.M | re.S)
    binding = [text for text in outside_clauses.split("\n\n") if re.search(" (MUST|SHOULD)", text)]
    assert len(binding) > 40
    assert [text for text in binding if not text.startswith("<a id=")] == []


def test_a_clause_s_key_words_are_those_of_its_level():
    for name, text in re.findall(r"^### ([A-Z]+-\d+) (.*?)(?=^#|\Z)", SPEC, re.M | re.S):
        assert set(re.findall("MUST|SHOULD", text)) <= {clauses()[name].level.upper()}, name


def test_every_rule_that_is_mentioned_exists():
    families = "|".join({name.partition("-")[0] for name in [*RULES, *clauses()]})
    assert set(re.findall(rf"\b(?:{families})-\d+", SPEC)) == {*RULES, *clauses()}


def test_every_rfc_that_is_cited_is_among_the_references():
    listed = re.findall(r"^\| \[RFC (\d+)\]\(\S+/rfc\1\)", PAGES["references.md"], re.MULTILINE)
    assert set(re.findall(r"RFC\s(\d+)", SPEC)) == set(listed)


def test_the_citations_agree_on_the_version_and_the_date():
    metadata = yaml.safe_load((ROOT / "CITATION.cff").read_bytes())
    version, date = MANIFEST["version"], metadata["date-released"]
    for entry in (metadata, metadata["preferred-citation"]):
        assert (entry["version"], entry["date-released"]) == (version, date)
    for words in (f"Dated {date}.", f"version {version}, {date}.", f"samebytes {version}, KEY-1"):
        assert words in " ".join(PAGES["README.md"].split())


def test_the_vectors_keep_to_case_mappings_of_unicode_6():
    # DerivedAge.txt dates each of these, and its lower case, to Unicode 5.1 or earlier.
    old = {0x39C, 0x39D, 0x39F, 0x3A3, 0x416, 0x1E9E, 0x2126, 0x212A, 0x212B, 0x2167, 0x24B6}
    old |= {0xFF21, 0x10400, *range(0x250)}
    fragments = [each for vector in of_kind("chain") for each in vector["input"]["fragments"]]
    capitals = {ord(c) for each in fragments for c in each["source"] if c.lower() != c}
    assert {0x130, 0x10400} <= capitals <= old
