"""The fast path is held to the plain one: the same bytes, and the same refusals."""

import copy
import enum
import math
import uuid
from importlib.metadata import version

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import any_doubles, doubles, texts, values

from samebytes import InputError, _fast, load_vectors
from samebytes.reference import canonical as plain
from samebytes.suite.load import input_of

Role = enum.StrEnum("Role", "user")
Colour = enum.Enum("Colour", "red")

unusual = st.one_of(
    any_doubles,
    st.integers(),
    st.integers(2**53 - 3, 2**53 + 3),
    st.tuples(any_doubles, texts),
    st.lists(doubles, min_size=16, max_size=20),
    st.sampled_from([Role.user, Colour.red, uuid.UUID(int=1), "\ud800", b"", 10**400, {2}]),
)
unusual_names = st.one_of(texts, texts, texts, st.sampled_from([Role.user, "\udfff", 1, b"a"]))


def outcome(function, value):
    try:
        return function(value)
    except InputError as error:
        return error.code, error.pointer, str(error)


def test_orjson_is_in_use_from_3_11_7_on():
    release = tuple(map(int, version("orjson").split(".")))
    assert _fast._orjson().spells_as_expected == (release >= (3, 11, 7))


def test_an_orjson_with_another_spelling_is_not_used(monkeypatch):
    import orjson

    monkeypatch.setattr(orjson, "dumps", lambda *_, **__: b"[1e21]")
    monkeypatch.setattr(_fast, "_orjson", _fast._orjson.__wrapped__)
    assert _fast.canonicalize([1e21]) == b"[1e+21]"


@settings(max_examples=1000)
@given(values(unusual, unusual_names))
def test_any_value(value):
    assert outcome(_fast.canonicalize, value) == outcome(plain.canonicalize, value)


@pytest.mark.parametrize("sign", [1, -1])
def test_both_sides_of_every_power_of_ten_and_two(sign):
    powers = [float(f"1e{n}") for n in range(-323, 309)] + [2.0**n for n in range(-1074, 1024)]
    numbers = [
        sign * near
        for power in powers
        for near in (math.nextafter(power, 0), power, math.nextafter(power, math.inf))
    ]
    for value in (numbers, [None, *numbers]):  # in bulk, and one by one
        assert _fast.canonicalize(value) == plain.canonicalize(value)


def test_every_character_in_a_name_and_a_value():
    text = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))
    value = {text[:0xF800]: text}
    assert _fast.canonicalize(value) == plain.canonicalize(value)


def test_every_vector():
    for vector in load_vectors("json"):
        text = input_of(vector["input"])
        assert outcome(_fast.fingerprint_json, text) == outcome(plain.fingerprint_json, text)


def test_the_callers_value_is_left_alone():
    value = {"a": [{"t": 1.0, "seed": 2**64}], "b": [2.0] * 20}
    before = copy.deepcopy(value)
    _fast.canonicalize(value)
    assert repr(value) == repr(before)
