"""The files are what spec/vectors.md promises to those who vendor them."""

import hashlib
import json
import re
from collections import Counter

import pytest
import rfc8785
from suite.stored import (
    FOLDER,
    GROUPS,
    MANIFEST,
    VECTORS,
    group_of,
    input_bytes,
    kind_of,
    of_kind,
    strings_in,
)

import samebytes
from samebytes.suite.load import load_suite

FILES = sorted(FOLDER.glob("*.json"))


def repeats(items):
    return [item for item, uses in Counter(items).items() if uses > 1]


def version(text):
    return tuple(map(int, text.split(".")))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_file_is_printable_ascii_with_lf_ends(path):
    assert re.fullmatch(rb"[ -~\n]+\n", path.read_bytes())


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_file_holds_nothing_that_stock_parsers_disagree_on(path):
    def members(pairs):
        assert repeats(name for name, _ in pairs) == []
        return dict(pairs)

    def small(digits):
        assert abs(int(digits)) < 2**31

    document = json.loads(
        path.read_bytes(),
        object_pairs_hook=members,
        parse_int=small,
        parse_float=pytest.fail,
        parse_constant=pytest.fail,
    )
    assert [text for text in strings_in(document) if re.search("[\0\ud800-\udfff]", text)] == []


def test_the_manifest_has_the_digest_of_every_group_and_no_other():
    assert MANIFEST["files"] | MANIFEST["extra_files"] == {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in FILES
        if path.name != "manifest.json"
    }


def test_a_runner_of_the_first_release_meets_only_kinds_that_it_knows():
    kinds = {json.loads((FOLDER / name).read_bytes())["kind"] for name in MANIFEST["files"]}
    assert kinds == {"json", "chain", "invalidation", "divergence"}


def test_the_loader_verifies_the_manifest_and_gives_its_fingerprint():
    suite = load_suite(FOLDER)
    assert suite.unverified is None
    assert suite.version == MANIFEST["version"]
    assert suite.digest == "sha256:" + hashlib.sha256(rfc8785.dumps(MANIFEST)).hexdigest()


def test_ids_are_unique():
    assert repeats(vector["id"] for vector in VECTORS) == []


@pytest.mark.parametrize("group", GROUPS)
def test_ids_start_with_their_group(group):
    assert {group_of(vector) for vector in GROUPS[group]["vectors"]} == {group}


def test_only_the_vectors_about_repeats_have_an_earlier_input():
    first_with = {}
    for vector in VECTORS:
        given = input_bytes(vector) if kind_of(vector) == "json" else vector["input"]
        first_with.setdefault((kind_of(vector), repr(given)), vector["id"])
    assert {vector["id"] for vector in VECTORS} - set(first_with.values()) == {
        "chain/asked-twice",
        "neighbours/repeated-at-once",
        "structure/first-vector-again",
    }


def test_each_vector_has_a_note_of_its_own():
    assert repeats((group_of(vector), vector["note"]) for vector in VECTORS) == []


def test_base64_is_used_only_where_a_string_cannot_carry_the_input():
    encoded = [vector for vector in of_kind("json") if "json_base64" in vector["input"]]
    assert encoded
    for vector in encoded:
        data = input_bytes(vector)
        assert b"\0" in data or data.decode(errors="replace").encode() != data, vector["id"]


def test_no_vector_comes_from_a_later_version():
    assert max(version(vector["since"]) for vector in VECTORS) <= version(MANIFEST["version"])


@pytest.mark.parametrize("kind", ["json", "chain", "invalidation", "divergence"])
def test_load_vectors_gives_a_kind_as_it_is_stored(kind):
    assert samebytes.load_vectors(kind) == of_kind(kind) != []


def test_load_vectors_names_the_kinds_when_given_a_group():
    with pytest.raises(ValueError, match="json, chain, invalidation, divergence"):
        samebytes.load_vectors("numbers")
