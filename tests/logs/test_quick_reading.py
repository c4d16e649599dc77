"""The routes through msgspec give exactly what the plain decoder gives, or stand aside."""

import json
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from samples import chat, record, user

from samebytes import InputError
from samebytes.logs import json_texts
from samebytes.reference.parse import RepeatedName
from samebytes.values.exact_json import DECODER, decode, dump, quickly

NUMBERS = st.one_of(
    st.from_regex(r"-?(0|[1-9][0-9]{0,21})(\.[0-9]{1,18})?(e-?[0-9]{1,3})?", fullmatch=True),
    st.builds(
        "{}{}".format,
        st.builds(int.__add__, st.sampled_from([2**53, -(2**63), 2**64]), st.integers(-2, 2)),
        st.sampled_from(["", ".0", ".5"]),
    ),
    st.sampled_from(["-0", "-0.0", "1.0", "NaN", "1e999", "true", "null"]),
)
PIECES = [
    "a",
    ":",
    "\\u003a",
    "\\u003A",
    "\\u0061",
    "\\\\",
    '\\"',
    "\u00e9",
    "\\ud800",
    "}",
    "body",
]
STRINGS = st.lists(st.sampled_from(PIECES), max_size=3).map(lambda parts: f'"{"".join(parts)}"')


def objects(values, names=STRINGS):
    members = st.builds("{}{}{}".format, names, st.sampled_from([":", ": ", " :"]), values)
    return st.lists(members, max_size=4).map(lambda items: f"{{{','.join(items)}}}")


TEXTS = st.recursive(
    NUMBERS | STRINGS,
    lambda inner: objects(inner) | st.lists(inner, max_size=3).map(lambda v: f"[{','.join(v)}]"),
    max_leaves=6,
)
BODIES = st.sampled_from(['"{}"', '"{\\"body\\":\\"}\\"}"', '{"body":"{}"}', '"}"', '"\\ud800}"'])
LINES = objects(BODIES | TEXTS, st.sampled_from(['"body"', '"b\\u006fdy"', '"x\\"body"', '"a"']))


def spelled(value):
    """With the order of members, and the types of numbers."""
    return json.dumps(value, default=lambda repeated: [RepeatedName.__name__, repeated.name])


@settings(max_examples=150)
@given(TEXTS)
@example('{"a":1,"a":"\\u003a"}')
@example('{"a":1,"\\u0061":2}')
@example(f"[{2**1024}]")
@example("[-0,-0.0,1e22,1e-999]")
@example("[[1.0],18446744073709551617]")
def test_a_value_read_quickly_is_the_exact_one(text):
    value = quickly(text)
    assert value is None or spelled(value) == spelled(DECODER.decode(text))


@settings(max_examples=150)
@given(LINES, st.sampled_from(["", "\r", ' {"body":"{}"}', ","]))
@example('{"body":"{}","body":"{}"}', "")
@example('{"a":{"body":"{}"},"body":null}', "")
@example('{"x\\"body":"{}"}', "")
def test_a_line_read_quickly_is_the_exact_one(line, after):
    def read(least_bytes):
        with patch.object(json_texts, "_MIN_QUICK_BYTES", least_bytes):
            found = json_texts.texts_in(bytearray((line + after).encode()), 1)
            return [spelled(each[:2]) for each in found]

    assert read(0) == read(2**30)


@pytest.mark.parametrize("wrapped", [record, lambda body: record(body, status=200), dict])
def test_the_usual_line_takes_the_quick_route(wrapped):
    line = wrapped(chat(user("a: b" * 500), temperature=1.0, top_p=0.5, seed=2**63 + 1))
    found = json_texts._one_object(bytearray(json.dumps(line).encode()), 1)
    assert spelled(found.value) == spelled(DECODER.decode(json.dumps(line)))


def test_the_bytes_that_records_keep_digests_of_stay_as_in_1_0():
    text = '{"\\uffff":[1e22,1.0,1e-7,1e-5],"\\ud83e\\udd8a":"\\u001f\\b\\u007f/","a":null}'
    assert dump(decode(text), sort=True).decode() == (
        '{"a":null,"\uffff":[10000000000000000000000,1,1e-7,0.00001],"\U0001f98a":"\\u001f\\b\x7f/"}'
    )


def test_a_wide_object_is_sorted_like_any_other():
    value = [{str(n): {"b": 1, "a": 2} for n in range(2000, 0, -1)}]
    assert dump(value, sort=True).decode() == json.dumps(value, sort_keys=True).replace(" ", "")


def test_a_sorted_dump_refuses_at_the_spec_s_depth():
    deepest = "[" * 199 + '{"a":1}' + "]" * 199
    assert dump(decode(deepest), sort=True).decode() == deepest
    with pytest.raises(InputError, match="too-deep"):
        dump(decode("[" * 201 + "]" * 201), sort=True)
