"""Each expectation is what the reference gives, and what others give without its help."""

import hashlib
import json
import struct

import pytest
import rfc8785
from suite.stored import BY_ID, GROUPS, VECTORS, input_bytes, kind_of, of_kind
from tools import fill_vectors

import samebytes

# The finite doubles of RFC 8785 appendix B, as bits.
APPENDIX_B = """
    0000000000000000 8000000000000000 0000000000000001 8000000000000001 7fefffffffffffff
    ffefffffffffffff 4340000000000000 c340000000000000 4430000000000000 44b52d02c7e14af5
    44b52d02c7e14af6 44b52d02c7e14af7 444b1ae4d6e2ef4e 444b1ae4d6e2ef4f 444b1ae4d6e2ef50
    3eb0c6f7a0b5ed8c 3eb0c6f7a0b5ed8d 41b3de4355555553 41b3de4355555554 41b3de4355555555
    41b3de4355555556 41b3de4355555557 becbf647612f3696 43143ff3c1cb0959
"""


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def rfc8785_agrees(vector, **options):
    try:
        canonical = rfc8785.dumps(json.loads(input_bytes(vector).decode(), **options))
    except ValueError:
        return "refused" in vector["expect"]
    return vector["expect"] == {
        "canonical": canonical.decode(),
        "fingerprint": "sha256:" + sha256(canonical),
    }


def ids_under(*clauses):
    return [vector["id"] for vector in VECTORS if vector["clauses"][0] in clauses]


def chains_in(vector):
    if kind_of(vector) == "chain":
        return [vector["expect"].get("result", [])]
    return [vector["input"]["current"], vector["input"]["previous"] or []]


@pytest.mark.parametrize("group", GROUPS)
def test_the_reference_gives_every_expectation_and_refusal_code(group):
    kind, vectors = GROUPS[group]["kind"], GROUPS[group]["vectors"]
    assert {v["id"]: fill_vectors.expectation(kind, v["input"]) for v in vectors} == {
        v["id"]: v["expect"] for v in vectors
    }


@pytest.mark.parametrize("vector", samebytes.load_vectors("invalidation"), ids=lambda v: v["id"])
def test_load_vectors_feeds_parametrize(vector):
    assert samebytes.invalidation_reason(**vector["input"]) == vector["expect"]["result"]


def test_rfc8785_confirms_all_but_large_integers_and_repeated_names():
    # It refuses the first, and json.loads drops the second before it can see them.
    unconfirmed = [vector["id"] for vector in of_kind("json") if not rfc8785_agrees(vector)]
    assert unconfirmed == ids_under("RULE-1", "REF-3")


def test_rfc8785_confirms_large_integers_once_they_are_read_as_doubles():
    unconfirmed = [v["id"] for v in of_kind("json") if not rfc8785_agrees(v, parse_int=float)]
    assert unconfirmed == ids_under("REF-3")


@pytest.mark.parametrize("name", ids_under("REF-3"))
def test_a_repeated_name_vector_repeats_one_name(name):
    objects = []
    json.loads(input_bytes(BY_ID[name]), object_pairs_hook=objects.append)
    assert sum(len(members) - len(dict(members)) for members in objects) == 1


def test_every_canonical_form_is_its_own_canonical_form():
    forms = [v["expect"]["canonical"] for v in of_kind("json") if "canonical" in v["expect"]]
    assert [samebytes.canonicalize_json(form).decode() for form in forms] == forms


def test_every_finite_double_of_appendix_b_is_an_input():
    numbers = []
    for vector in GROUPS["numbers"]["vectors"]:
        json.loads(input_bytes(vector), parse_int=numbers.append, parse_float=numbers.append)
    assert set(APPENDIX_B.split()) <= {struct.pack(">d", float(text)).hex() for text in numbers}


@pytest.mark.parametrize(("member", "shared"), [("same_as", True), ("differs_from", False)])
def test_pairs_hold(member, shared):
    pairs = [(vector, BY_ID[vector[member]]) for vector in VECTORS if member in vector]
    assert pairs
    for one, other in pairs:
        assert one is not other
        assert (one["expect"]["fingerprint"] == other["expect"]["fingerprint"]) == shared, one["id"]


@pytest.mark.parametrize("kind", ["chain", "invalidation", "divergence"])
def test_every_chain_is_one_that_chain_could_make(kind):
    for vector in of_kind(kind):
        for *links, last in filter(None, chains_in(vector)):
            names = [link["name"] for link in links]
            digests = "".join(link["digest"] for link in links)
            assert last == {"name": "prefix", "digest": sha256(digests.encode())}, vector["id"]
            assert 0 < len(names) == len(set(names) - {"prefix"}), vector["id"]
            assert "tool_schemas" not in names[:-1], vector["id"]
            assert all(name == name.lower() and "::" not in name for name in names), vector["id"]


def test_a_divergence_is_expected_exactly_when_the_prefix_moved():
    for vector in of_kind("divergence"):
        current, previous = vector["input"]["current"], vector["input"]["previous"]
        moved = previous is not None and current[-1:] != previous[-1:]
        assert (vector["expect"]["result"] is not None) == moved, vector["id"]
