"""The values that the stand-in makes up, held to jsonschema."""

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samebytes.recording.stand_in.schema_values import NoValue, value_for

from .gateway_rig import loopback_server

PATTERNS = [
    r"^[A-Z]{3}-\d{4,6}$",
    r"^(?=.*[A-Z])(?=.*\d).{8,}$",
    r"^[^a-z\s]+@(foo|bar)\.\w+$",
    r"^(ab|c)\1$",
    r"^(?!a)[a-c]$",
    r"^[\u4e00-\u9fff]+$",
]
FORMATS = ["date-time", "date", "email", "uri", "uuid", "ipv4", "ipv6", "unheard-of"]
small, bounds = st.integers(0, 4), st.integers(-1000, 1000)


@st.composite
def scalars(draw):
    """Each of these has a value."""
    low, more, length = draw(bounds), draw(small), draw(st.integers(0, 40))
    options = [
        {"type": "integer", "minimum": low, "maximum": low + more},
        {"type": "integer", "exclusiveMaximum": low, "multipleOf": more + 1},
        {"type": "number", "exclusiveMinimum": low / 8, "exclusiveMaximum": (low + 1) / 8},
        {"type": "string", "minLength": length, "maxLength": length + more},
        {"type": "string", "minLength": length, "pattern": "^[A-Z][0-9]*$"},
        {"type": "string", "pattern": draw(st.sampled_from(PATTERNS))},
        {"type": "string", "format": draw(st.sampled_from(FORMATS))},
        {"type": ["null", "boolean"]},
        {"enum": ["a", low], "type": "integer", "default": "wrong"},
        {"type": "array", "items": {"type": "string"}, "uniqueItems": True, "minItems": more},
    ]
    return draw(st.sampled_from(options))


@st.composite
def holding(draw, parts):
    a, b, least = draw(parts), draw(parts), draw(small)
    closed = {"type": "object", "additionalProperties": False}
    options = [
        {"type": "array", "items": a, "minItems": least, "maxItems": least},
        {"type": "array", "prefixItems": [a, b], "minItems": 2, "items": False},
        closed | {"properties": {"a": a, "b": b}, "required": ["a", "b"]},
        {"type": "object", "additionalProperties": a, "minProperties": least},
        {"anyOf": [False, a, b]},
        {"allOf": [{"properties": {n: s}, "required": [n]} for n, s in (("a", a), ("b", b))]},
        {"oneOf": [closed | {"properties": {n: a}, "required": [n]} for n in "ab"]},
        {"type": "array", "prefixItems": [a], "items": {"$ref": "#/$defs/tree"}, "minItems": 2},
    ]
    return draw(st.sampled_from(options))


TREE = {
    "type": "object",
    "properties": {
        "children": {"type": "array", "items": {"$ref": "#/$defs/tree"}},
        "next": {"anyOf": [{"$ref": "#/$defs/tree"}, {"type": "null"}]},
    },
    "required": ["children", "next"],
}


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.recursive(scalars(), holding, max_leaves=8))
def test_a_value_fits_its_schema(schema):
    schema = schema | {"$defs": {"tree": TREE}}
    validator = jsonschema.Draft202012Validator(schema, format_checker=jsonschema.FormatChecker())
    validator.validate(value_for(schema))


def linked(count, link):
    """So many objects, each of which requires a member for every later one."""
    names = [f"n{number}" for number in range(count)]
    definitions = {
        name: {
            "properties": {other: link({"$ref": f"#/$defs/{other}"}) for other in names[after:]},
            "required": names[after:],
        }
        for after, name in enumerate(names, 1)
    }
    return {"$defs": definitions, "$ref": "#/$defs/n0"}


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ({"type": "integer", "minimum": 5, "not": {"const": 5}}, 6),
        ({"anyOf": [{"type": "null"}, {"type": "array", "items": {"type": "number"}}]}, [1]),
        ({"properties": {"kind": {"const": "cat"}, "age": {"type": "integer"}}}, {"kind": "cat"}),
        ({"type": "string", "examples": ["Paris"]}, "Paris"),
        ({"type": "array", "items": [{"type": "boolean"}, {"type": "string"}]}, [False, "ok"]),
        ({"type": "string", "pattern": r"^(?<first>\p{Lu})[\p{N}]$"}, "A0"),
        (
            {"$schema": "http://json-schema.org/draft-07/schema#", "items": {"$ref": "#"}},
            [[]],
        ),
        (linked(30, lambda ref: {"items": ref}), {f"n{number}": [] for number in range(1, 30)}),
    ],
    ids=["not", "not null", "tag", "example", "old tuple", "JavaScript", "recursive", "huge"],
)
def test_the_value_is_plain(schema, value):
    assert value_for(schema) == value


@pytest.mark.parametrize(
    ("kind", "description", "value"),
    [
        ("integer", "How many.\n\n{title: A, b, minimum: 2}", 2),
        ("string", r"{pattern: ^[A-Z]{2}-\d{4}$}", "AA-0000"),
        ("string", r'{enum: ["open","sent"], pattern: "^s\\w+"}', "sent"),
        ("string", "A code\nmin length: 3; max length: 3.", "okx"),
        ("string", "The day (format: date)", "2000-01-01"),
        ("string", "A code (minLength=4)", "okxx"),
        ("integer", "minimum: two, pattern: (, const: x", 1),
    ],
)
def test_keywords_that_an_sdk_moved_into_the_description_are_followed(kind, description, value):
    assert value_for({"type": kind, "description": description}) == value


@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        ({"type": "integer", "minimum": 2, "maximum": 1}, "no value"),
        ({"type": "object", "properties": {"a": {"$ref": "#"}}, "required": ["a"]}, "no value"),
        ({"type": "array", "minItems": 10**9}, "too large"),
        ({"type": "string", "minLength": 10**9}, "too large"),
        ({"type": "string", "pattern": "^(a{9999}){9999}$"}, "too large"),
        ({"type": "string", "pattern": "("}, "malformed"),
        ({"$ref": "#/nowhere"}, "malformed"),
    ],
)
def test_where_there_is_none_the_reason_is_given(schema, reason):
    with pytest.raises(NoValue, match=reason):
        value_for(schema)


@pytest.mark.parametrize("keyword", ["$ref", "$dynamicRef"])
def test_no_schema_is_fetched(keyword):
    with loopback_server() as server, pytest.raises(NoValue):
        value_for({keyword: f"{server.url}/schema"})
    assert server.received == []
