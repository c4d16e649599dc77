"""The fast path is held to the plain one on values: the same bytes, and the same refusals."""

import copy
import enum
import itertools
import math
import uuid
from collections import OrderedDict

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import any_doubles, doubles, texts, values

from samebytes import InputError, _fast
from samebytes._fast import codec
from samebytes.reference import canonical as plain

Role = enum.StrEnum("Role", "user")
Colour = enum.Enum("Colour", "red")
NOT_PLAIN = [Role.user, Colour.red, uuid.UUID(int=1), b"", {2}, msgspec.Raw(b"1"), OrderedDict(a=1)]

unusual = st.one_of(
    any_doubles,
    st.integers(),
    st.integers(2**53 - 3, 2**53 + 3),
    st.tuples(any_doubles, texts),
    st.lists(doubles, min_size=16, max_size=20),
    st.sampled_from([*NOT_PLAIN, "\ud800", 10**400]),
)
unusual_names = st.one_of(texts, texts, texts, st.sampled_from([Role.user, "\udfff", 1, b"a"]))


def outcome(function, value):
    try:
        return function(value)
    except InputError as error:
        return error.code, error.pointer, str(error)


def assert_agree(value):
    found = outcome(_fast.canonicalize, value)
    assert found == outcome(plain.canonicalize, value)
    assert not isinstance(found, bytearray)


def test_a_plain_value_needs_no_reference(monkeypatch):
    monkeypatch.setattr(plain, "canonicalize", None)
    assert _fast.canonicalize({"b": (1.0, None), "a": 0.5}) == b'{"a":0.5,"b":[1,null]}'


def test_a_msgspec_with_another_spelling_is_not_used(monkeypatch):
    monkeypatch.setattr(codec, "write", lambda *_, **__: b"[1E21]")
    monkeypatch.setattr(_fast, "_routes", _fast._routes.__wrapped__)
    assert _fast.canonicalize([1]) == _fast.canonicalize_json("[1]") == b"[1]"


@settings(max_examples=600)
@given(values(unusual, unusual_names))
def test_any_value(value):
    assert_agree(value)


@pytest.mark.parametrize("sign", [1, -1])
def test_both_sides_of_every_power_of_ten_and_two(sign):
    powers = [float(f"1e{n}") for n in range(-323, 309)] + [2.0**n for n in range(-1074, 1024)]
    numbers = [
        sign * near
        for power in powers
        for near in (math.nextafter(power, 0), power, math.nextafter(power, math.inf))
    ]
    assert_agree(numbers)  # in bulk
    assert_agree([None, *numbers])  # one by one
    for number in numbers:  # and with no other to make the value unusual
        assert_agree({"at the top": number} if sign > 0 else [number])


def test_every_character_in_a_name_and_a_value():
    text = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x110000)]))
    assert_agree({text[:0xF800]: text})


@pytest.mark.parametrize("count", [20, 1000, 1001])
@pytest.mark.parametrize("letters", ["ba\0", "\uffff\u00e9a", "\uffff\U00010000a"])
def test_the_order_of_many_names(count, letters):
    names = [letters[number % 3] + str(number) for number in range(count)]
    assert_agree([{name: {names[0]: 1.0, names[1]: [2]} for name in names}])


def test_two_names_with_one_text_after_a_plain_name_that_equals_one_of_them():
    class AnyCase(str):
        def __hash__(self):
            return hash(self.lower())

        def __eq__(self, other):
            return self.lower() == other.lower()

    value = [{"a": 1}, {AnyCase("A"): 2, "A": 3}]
    assert outcome(_fast.canonicalize, value)[:2] == ("duplicate-name", "/1/A")


def test_strings_that_look_like_whole_floats_or_like_names():
    pieces = ["", "1.0,", " 1.0]", '"', '":', "\\", ",", "{", "\uffff", "\U00010000"]
    for one, two, three in itertools.product(pieces, repeat=3):
        text = one + two + three
        assert_agree([text, 1.0, {text: -20.0, "\U00010000": text}, 0.0])


def test_the_members_of_an_instance():
    class Settings:
        def __init__(self):
            self.temperature, self.colour = math.nan, Colour.red

    settings = Settings()
    assert_agree(vars(settings))


@pytest.mark.parametrize("width", [1, 2, 1000])
def test_a_value_that_holds_itself(width):
    parent = {"children": []}
    parent["children"] += ({"parent": parent} for _ in range(width))
    assert outcome(_fast.canonicalize, parent)[0] == "too-deep"


def test_the_callers_value_is_left_alone():
    value = {"a": [{"t": 1.0, "seed": 2**64}], "b": [2.0] * 20, "\U00010000": 1, "\uffff": 2}
    before = copy.deepcopy(value)
    _fast.canonicalize(value)
    assert repr(value) == repr(before)
    _fast.canonicalize(settings := {"temperature": 1.0})
    assert repr(settings) == "{'temperature': 1.0}"
