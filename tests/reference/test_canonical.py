import collections
import dataclasses
import datetime
import decimal
import enum
import json
import pickle
import uuid

import msgspec
import pytest
import rfc8785
from hypothesis import assume, given
from hypothesis import strategies as st
from strategies import doubles, json_values, safe_integers, values

import samebytes
from samebytes import InputError
from samebytes.reference import canonical as plain


@pytest.fixture(params=[samebytes, plain], ids=["fast", "plain"])
def library(request):
    return request.param


def refusal(function, value):
    with pytest.raises(InputError) as caught:
        function(value)
    str(caught.value).encode()
    return caught.value.code, caught.value.pointer


def reversed_members(value):
    if isinstance(value, dict):
        return {name: reversed_members(value[name]) for name in reversed(value)}
    return [reversed_members(item) for item in value] if isinstance(value, list) else value


@given(json_values)
def test_canonical_text_is_its_own_canonical_form(value):
    canonical = samebytes.canonicalize(value)
    assert samebytes.canonicalize_json(canonical) == canonical


@given(json_values, st.booleans(), st.sampled_from([None, 2, "\t"]))
def test_key_order_and_spelling_do_not_count(value, escaped, indent):
    text = json.dumps(reversed_members(value), ensure_ascii=escaped, indent=indent)
    assert samebytes.fingerprint_json(text) == samebytes.fingerprint(value)


@given(json_values, json_values)
def test_array_order_counts(first, second):
    assume(samebytes.canonicalize(first) != samebytes.canonicalize(second))
    assert samebytes.fingerprint([first, second]) != samebytes.fingerprint([second, first])


@given(values(doubles | safe_integers))
def test_agrees_with_rfc8785(value):
    assert samebytes.canonicalize(value) == rfc8785.dumps(value)


@given(st.binary(max_size=12) | st.text('[]{}",:\\u d8e-+.019Nantrul\ud800', max_size=12))
def test_any_text_gives_json_or_an_input_error(text):
    try:
        canonical = samebytes.canonicalize_json(text)
    except InputError as error:
        assert error.code in {
            "invalid-json",
            "lone-surrogate",
            "non-finite-number",
            "duplicate-name",
        }
    else:
        assert json.loads(canonical, parse_int=float) == json.loads(text, parse_int=float)


class Role(enum.StrEnum):
    USER = "user"


class OldRole(str, enum.Enum):  # noqa: UP042 - its str() is not its value
    USER = "user"


class Size(enum.IntEnum):
    BIG = 2**64


class Odd(float):
    def __float__(self):
        return 9.0

    def __repr__(self):
        return "odd"


class Unequal(str):
    __hash__ = object.__hash__
    __eq__ = object.__eq__


class Colour(enum.Enum):
    RED = "red"


@dataclasses.dataclass
class Message:
    role: str


@pytest.mark.parametrize(
    ("value", "canonical"),
    [
        ({Role.USER: Role.USER, "a": OldRole.USER}, b'{"a":"user","user":"user"}'),
        ({OldRole.USER: Size.BIG}, b'{"user":18446744073709552000}'),
        ([Odd(2.0), (True, 1, 1.0)], b"[2,[true,1,1]]"),
        (collections.OrderedDict(b=1.0, a=2), b'{"a":2,"b":1}'),
        (collections.namedtuple("Pair", "a b")(1, 2), b"[1,2]"),
        (2**53 + 1, b"9007199254740992"),
        (2**53 + 3, b"9007199254740996"),
        (2**1024 - 2**970 - 1, b"1.7976931348623157e+308"),
    ],
)
def test_subclasses_tuples_and_big_integers(library, value, canonical):
    assert library.canonicalize(value) == canonical


@pytest.mark.parametrize(
    "foreign",
    [
        {1},
        b"x",
        1j,
        decimal.Decimal(1),
        uuid.UUID(int=0),
        datetime.date(2026, 1, 1),
        Colour.RED,
        Message("user"),
        msgspec.Raw(b"1"),
        range(2),
        {1: "a"},
        {None: "a"},
        {b"x": "a"},
        {b"\xff": "a"},
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_types_are_never_coerced(library, foreign):
    assert refusal(library.canonicalize, {"a/b": [foreign]}) == ("not-json", "/a~1b/0")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"~": float("nan")}, ("non-finite-number", "/~0")),
        ([0.5] * 40 + [float("-inf")], ("non-finite-number", "/40")),
        ([2**1024 - 2**970], ("non-finite-number", "/0")),
        ([10**5000], ("non-finite-number", "/0")),
        ({"a": "\ud83e"}, ("lone-surrogate", "/a")),
        ({"a": "\ud83e\udd8a"}, ("lone-surrogate", "/a")),
        ({"\udd8a": 1}, ("lone-surrogate", "/\udd8a")),
        ({Unequal("a"): 1, Unequal("a"): 2}, ("duplicate-name", "/a")),
    ],
    ids=range(8),
)
def test_a_refused_value_has_a_code_and_a_place(library, value, expected):
    assert refusal(library.fingerprint, value) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"m":[{"n":1,"\\u006e":2}]}', ("duplicate-name", "/m/0/n")),
        ('{"p":[1e999999999999]}', ("non-finite-number", "/p/0")),
        ("9" * 10**6, ("non-finite-number", "")),
        ("[" * 10**6, ("too-deep", "")),
        ("", ("invalid-json", "")),
        ("\ufeff\ufeff1", ("invalid-json", "")),
        ("[1]".encode("utf-16"), ("invalid-json", "")),
        ({}, ("not-json", "")),
    ],
    ids=range(8),
)
def test_a_refused_text_has_a_code_and_a_place(library, text, expected):
    assert refusal(library.canonicalize_json, text) == expected


def test_malformed_text_is_placed_by_line_and_column():
    with pytest.raises(InputError, match="line 2, column 4"):
        samebytes.fingerprint_json('{\n"a"}')


@pytest.mark.parametrize("text", ["\ufeff{}", b"\xef\xbb\xbf{}\r\n"])
def test_a_byte_order_mark_is_ignored(text):
    assert samebytes.canonicalize_json(text) == b"{}"


@pytest.mark.parametrize("innermost", ["[]", "{}", '{"\U0001f98a":1}', f"[{'0.5,' * 20}1.5]"])
def test_nesting_stops_at_200(library, innermost):
    text = "[" * 199 + innermost + "]" * 199
    assert library.canonicalize_json(text) == text.encode()
    assert refusal(library.canonicalize_json, f"[{text}]") == ("too-deep", "/0" * 200)


def test_a_value_that_holds_itself_is_refused(library):
    loop = {}
    loop["a"] = loop["b"] = [loop, loop]
    assert refusal(library.canonicalize, loop)[0] == "too-deep"


def test_the_size_limit_counts_bytes():
    assert refusal(samebytes.fingerprint_json, b" " * 2**28 + b"1")[0] == "too-large"
    assert refusal(samebytes.fingerprint_json, "\xe9" * (2**27 + 1))[0] == "too-large"


def test_an_input_error_survives_pickling():
    error = pickle.loads(pickle.dumps(InputError("not-json", "why", "/a")))
    assert isinstance(error, ValueError)
    assert (error.code, error.pointer, str(error)) == ("not-json", "/a", "not-json at '/a': why")
