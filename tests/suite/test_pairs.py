"""The stored pairs say what spec/keys.md says."""

import json
import re

import pytest
from suite.stored import PAIR_FILES, PAIRS
from support import ROOT

import samebytes
from samebytes.suite.schemas import schema_violation
from samebytes.values.pointers import resolve


def fingerprints(pair):
    urls = pair.get("urls", "  ")
    return {
        (url, samebytes.fingerprint_json(pair[side])) for url, side in zip(urls, "ab", strict=True)
    }


@pytest.mark.parametrize("api", ["chat", "responses", "anthropic", "gemini"])
def test_a_file_fits_its_schema(api):
    assert schema_violation(PAIR_FILES[api], "pairs") is None
    assert {pair["id"].partition("/")[0] for pair in PAIR_FILES[api]["pairs"]} == {f"keys-{api}"}


@pytest.mark.parametrize(("expect", "count"), [("different", 2), ("same", 1)])
def test_the_fingerprint_obeys_both_laws(expect, count):
    assert {len(fingerprints(pair)) for pair in PAIRS if pair["expect"] == expect} == {count}


def test_two_requests_differ_where_their_pointer_says():
    for pair in PAIRS:
        if pair["expect"] == "different" and pair["change"] != "url":
            a, b = (json.dumps(resolve(json.loads(pair[side]), pair["pointer"])) for side in "ab")
            assert a != b, pair["id"]


def test_only_a_pair_about_asking_twice_has_one_request_twice():
    twice = [pair for pair in PAIRS if pair["a"] == pair["b"] and pair["change"] != "url"]
    assert {pair["change"] for pair in twice} == {"again", "new-process"}


def test_the_free_members_are_those_that_the_spec_lists():
    table = (
        (ROOT / "spec/keys.md").read_text("utf-8").split("| Free | Members |")[1].split("\n\n")[0]
    )
    free = [pair for pair in PAIRS if (pair["expect"], pair["change"]) == ("free", "value")]
    named = set(re.findall(r"`(\w+)`", table)) - {"prewarm"}
    assert {pair["pointer"].rpartition("/")[2] for pair in free} == named


def test_no_url_names_a_host():
    assert [pair["id"] for pair in PAIRS if re.search("://[^/:]", pair["a"] + pair["b"])] == []
