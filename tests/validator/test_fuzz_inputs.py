"""What the fuzzer's inputs reach, and what they stay away from."""

import json
import re
import unicodedata
from collections import Counter
from decimal import Decimal
from functools import cache
from itertools import islice
from random import Random

import pytest
from suite.stored import strings_in

import samebytes
from samebytes.reference.operations import OPERATIONS
from samebytes.targets.protocol import request_line
from samebytes.validator.fuzz.inputs import inputs_for


@cache
def sample(op, strict=False):
    count = 12_000 if op == "fingerprint" and not strict else 3000
    return list(islice(inputs_for(op, strict, Random(1)), count))


def refusal(op, given):
    try:
        (samebytes.canonicalize_json if op == "fingerprint" else OPERATIONS[op])(given)
    except samebytes.InputError as error:
        return error.code
    return None


def parts_of(value, depth=0):
    yield value, depth
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from parts_of(inner, depth + 1)


@cache
def parts():
    """Each value at any depth of any document, with the number of containers around it."""
    return [part for text in sample("fingerprint") for part in parts_of(json.loads(text))]


def every(kind):
    return [value for value, _ in parts() if type(value) is kind]


@pytest.mark.parametrize("op", OPERATIONS)
def test_a_seed_decides_the_inputs(op):
    one, again, other = (list(islice(inputs_for(op, True, Random(n)), 200)) for n in (1, 1, 2))
    assert one == again != other


@pytest.mark.parametrize("op", ["fingerprint", "chain", "divergence"])
def test_the_first_are_small_most_are_small_and_all_fit_an_adapter(op):
    sizes = [len(request_line("fuzz-100000", op, given)) for given in sample(op)]
    assert max(sizes[:60]) < 3000
    assert sum(sizes) / len(sizes) < 1400  # 1 KB, with base64 and the request around it
    assert 40_000 < max(sizes) < 90_000


@pytest.mark.parametrize(
    ("op", "strict", "codes"),
    [
        ("fingerprint", False, "lone-surrogate non-finite-number"),
        ("fingerprint", True, "lone-surrogate non-finite-number duplicate-name invalid-json"),
        ("chain", False, ""),
        ("chain", True, "reserved-category"),
    ],
)
def test_only_strict_input_needs_a_should_clause_and_most_is_valid(op, strict, codes):
    found = Counter(refusal(op, given) for given in sample(op, strict))
    assert set(found) == {None, *codes.split()}
    assert found[None] > 0.7 * found.total()


def test_documents_stay_away_from_what_the_spec_leaves_open():
    numbers = []
    for text in sample("fingerprint"):
        json.loads(text, parse_float=numbers.append)
    assert 700 < max(len(Decimal(number).as_tuple().digits) for number in numbers) <= 768
    assert max(depth + isinstance(value, dict | list) for value, depth in parts()) == 100
    assert not any(text.startswith(b"\xef\xbb\xbf") for text in sample("fingerprint", True))


def test_documents_reach_the_usual_limits():
    assert max(map(len, every(dict))) > 1024
    assert max(map(len, every(list))) > 1024
    assert max(map(len, every(str))) > 32_768
    assert max(len(name) for members in every(dict) for name in members) > 1024
    assert any(len(text) > 4096 and text.startswith("data:") for text in every(str))
    assert any(len(text) > 4096 and not text[4000:4096].isascii() for text in every(str))
    assert any(len(m) > 256 and {"\uff5e", "\U0001f98a"} <= set(m) for m in every(dict))


def test_an_early_input_returns_after_more_than_a_thousand_others():
    early = {text for text in sample("fingerprint")[:60] if len(text) > 40}
    assert (early & set(sample("fingerprint")[1100:])) - set(sample("fingerprint")[60:1100])


def test_documents_reach_meaningful_names():
    names = {name for members in every(dict) for name in members}
    assert {"reasoning_effort", "top_k", "title", "$schema", "__proto__", "\0a", "api_key"} <= names


@pytest.mark.parametrize(
    "pattern",
    [
        rb"\\/",
        rb"\\u00[0-9A-F]{2}",
        rb"\\uD83E\\uDD8A",
        "🦊".encode(),
        rb":\r\n",
        rb"E\+0",
        rb"-0\.0",
    ],
)
def test_documents_vary_their_spelling(pattern):
    assert any(re.search(pattern, text) for text in sample("fingerprint"))


def test_conversations_have_what_tidying_would_change():
    requests = [
        m for m in every(dict) if {"model", "messages"} <= set(m) and "-" in str(m["model"])
    ]
    talks = [request["messages"] for request in requests if type(request["messages"]) is list]
    assert max(map(len, talks)) > 200
    assert any(talk[0] == talk[1] for talk in talks if len(talk) > 1)
    assert any(turn["role"] == "system" for talk in talks for turn in talk[1:])
    contents = [turn["content"] for talk in talks for turn in talk]
    assert all(empty in contents for empty in ("", " ", None, []))
    assert any('"title"' in json.dumps(request.get("tools")) for request in requests)


def test_prompts_reach_the_usual_limits_with_text_that_a_vector_can_hold():
    prompts = sample("chain")
    assert max(len(OPERATIONS["chain"](prompt)) for prompt in prompts) > 128
    assert max(len(f["content"]) for prompt in prompts for f in prompt["fragments"]) > 32_768
    assert not any("\0" in text for text in strings_in(prompts))
    letters = {letter for p in prompts for f in p["fragments"] for letter in f["source"]}
    # Python's older table is that of Unicode 3.2. The capital sharp s came with 5.1.
    assert {c for c in letters if unicodedata.ucd_3_2_0.category(c) == "Cn"} == {"\u1e9e"}


def test_pairs_are_chains_and_reach_every_kind_late_links_and_late_digits():
    found = [(OPERATIONS["divergence"](pair), pair) for pair in sample("divergence")]
    for _, pair in found:
        for *links, last in filter(None, pair.values()):
            names = [link["name"] for link in links]
            assert len(set(names)) == len(names)
            assert last["name"] == "prefix"
            assert "tool_schemas" not in names[:-1]
    parted = [(result, pair) for result, pair in found if result]
    assert {result["kind"] for result, _ in parted} == {"changed", "removed", "added", "moved"}
    assert max(result["index"] for result, _ in parted) > 128
    assert any(pair["previous"] is None for _, pair in found)
    changes = [
        {chain[result["index"]]["digest"][:63] for chain in pair.values()}
        for result, pair in parted
        if result["kind"] == "changed" and result["index"] > 8
    ]
    assert any(len(starts) == 1 for starts in changes)
