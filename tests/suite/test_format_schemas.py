"""The schemas accept what the spec describes, and reject what it does not."""

import copy
import json

import pytest
from jsonschema import Draft202012Validator
from suite.stored import BY_ID, GROUPS, MANIFEST, group_of
from support import ROOT

from samebytes.suite.schemas import schema_violation

SCHEMAS = sorted((ROOT / "spec/schemas").glob("*.json"))
ABSENT = object()


def edited(document, path, value):
    document = holder = copy.deepcopy(document)
    *steps, last = [int(step) if step.isdigit() else step for step in path.split("/")]
    for step in steps:
        holder = holder[step]
    if value is ABSENT:
        del holder[last]
    else:
        holder[last] = value
    return document


def file_of(vector):
    return GROUPS[group_of(vector)] | {"vectors": [vector]}


@pytest.mark.parametrize("path", SCHEMAS, ids=lambda path: path.name)
def test_a_schema_is_valid_2020_12(path):
    schema = json.loads(path.read_bytes())
    assert schema["$schema"] == "https://json-schema.org/draft/2020-12/schema"
    Draft202012Validator.check_schema(schema)


@pytest.mark.parametrize("group", GROUPS)
def test_a_group_fits_its_schema(group):
    assert schema_violation(GROUPS[group], "vectors") is None


def test_the_manifest_fits_its_schema():
    assert schema_violation(MANIFEST, "manifest") is None


def test_unknown_members_are_allowed():
    group = file_of(BY_ID["numbers/whole-float"] | {"later": 1}) | {"later": 1}
    assert schema_violation(group, "vectors") is None
    assert schema_violation(MANIFEST | {"later": 1}, "manifest") is None


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("numbers/whole-float", "id", "whole-float"),
        ("numbers/whole-float", "level", "may"),
        ("numbers/whole-float", "clauses", []),
        ("numbers/whole-float", "since", "1.0"),
        ("numbers/whole-float", "note", ""),
        ("numbers/whole-float", "expect", ABSENT),
        ("numbers/whole-float", "input/json", {"temperature": 1}),
        ("numbers/whole-float", "input/json_base64", "e30="),
        ("numbers/whole-float", "expect/canonical", ABSENT),
        ("numbers/whole-float", "expect/fingerprint", "0" * 64),
        ("numbers/whole-float", "expect/refused", "invalid-json"),
        ("parsing/latin-1-byte", "input/json_base64", "e30"),
        ("chain/categories-and-tools", "input/tool_serial", ABSENT),
        ("chain/categories-and-tools", "input/fragments/0/content", None),
        ("chain/categories-and-tools", "expect/result", {"prompt": "0" * 64}),
        ("chain/categories-and-tools", "expect/result/0/digest", "A" * 64),
        ("invalidation/swap-is-unseen", "input/current", None),
        ("invalidation/swap-is-unseen", "expect/result", ABSENT),
        ("invalidation/swap-is-unseen", "expect/result", False),
        ("divergence/swap", "input/previous", ABSENT),
        ("divergence/swap", "expect/result/kind", "swapped"),
        ("divergence/swap", "expect/result/index", -1),
    ],
)
def test_a_wrong_vector_is_rejected(name, path, value):
    assert schema_violation(edited(file_of(BY_ID[name]), f"vectors/0/{path}", value), "vectors")


@pytest.mark.parametrize(
    ("path", "value"), [("format", 2), ("kind", "numbers"), ("kind", "chain"), ("vectors", {})]
)
def test_a_wrong_group_is_rejected(path, value):
    assert schema_violation(edited(file_of(BY_ID["numbers/whole-float"]), path, value), "vectors")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("format", 2),
        ("version", "1"),
        ("withdrawn", ABSENT),
        ("withdrawn", ["no-group"]),
        ("files/numbers.json", "sha256:" + "0" * 64),
        ("files", {"../numbers.json": "0" * 64}),
    ],
)
def test_a_wrong_manifest_is_rejected(path, value):
    assert schema_violation(edited(MANIFEST, path, value), "manifest")
