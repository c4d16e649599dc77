"""The fast path is held to the plain one on JSON text: valid, invalid and hostile."""

import itertools
import json
import math
from decimal import Decimal, localcontext

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import doubles

from samebytes import InputError, _fast, load_vectors
from samebytes.reference import canonical as plain
from samebytes.suite.load import input_of

# Few pieces, so that names repeat, and colons come and go in every spelling.
COLONS = ["a", ":", r"\u0061", r"\u003a", r"\u003A", r"\\u003a", r"\\", r"\""]
LETTERS = ["\uffff", "\U00010000", r"\ud800\udc00", r"\uE000", "\x7f", r"\/", r"\u0000", r"\n"]
BAD_LETTERS = [r"\ud800", r"\udc00", r"\ud800\u0041", r"\x", r"\u12", r"\u+123", "\n", "\0"]
BAD_LEAVES = ["NaN", "-Infinity", "01", "-", "1.", ".5", "1e", "+1", "tru", "1_0", "\u0661", ""]
STRAY_BYTES = [*b'{}[],:"\\ \t\r\n\f\v\0/-e.0', 0x80, 0xC0, 0xED, 0xEF, 0xF4, 0xFF]


def halfway_above(double, nudge):
    """The spellings that are hardest to round: a tie between two doubles, or next to one."""
    with localcontext(prec=2000):
        step = Decimal(math.ulp(double))
        return format(Decimal(double) + step / 2 + nudge * step.scaleb(-800), "f")


def padded(digits, zeros, exponent, leading):
    """Zeros before or after the digits, and an exponent that makes up for them."""
    if leading:
        return f"0.{'0' * zeros}{digits}e{exponent + zeros}"
    return f"{digits}{'0' * zeros}e{exponent - zeros}"


lengths = st.builds(lambda power, near: 10**power + near, st.integers(1, 5), st.integers(-2, 2))
numbers = st.one_of(
    st.builds(padded, st.integers(1, 10**25), lengths, st.integers(-30, 30), st.booleans()),
    doubles.map(repr),
    st.builds(lambda power, near: str(2**power + near), st.integers(52, 66), st.integers(-3, 3)),
    st.builds("{}e{}".format, st.integers(-(10**25), 10**25), st.integers(-350, 310)),
    st.builds(halfway_above, doubles, st.integers(-1, 1)),
    st.sampled_from(["-0", "-0.0", "0E0", "1.0", "1E+2", "100e-2"]),
)


def documents(pieces, leaves):
    strings = st.lists(st.sampled_from(pieces), max_size=2).map(lambda some: f'"{"".join(some)}"')

    def containers(inner):
        members = st.builds("{}{}{}".format, strings, st.sampled_from([":", " :\r\n\t"]), inner)
        arrays = st.lists(inner, max_size=3).map(lambda some: f"[{','.join(some)}]")
        return arrays | st.lists(members, max_size=4).map(lambda some: f"{{{','.join(some)}}}")

    return containers(st.recursive(strings | leaves, containers, max_leaves=4))


words = st.sampled_from(["true", "false", "null"])
well_formed = documents(COLONS + LETTERS, numbers | words)


def outcome(function, text):
    try:
        return function(text)
    except InputError as error:
        return error.code, error.pointer, str(error)


def assert_agree(text):
    assert outcome(_fast.canonicalize_json, text) == outcome(plain.canonicalize_json, text)


@pytest.mark.parametrize("kind", [bytes, bytearray, bytes.decode])
def test_a_plain_text_needs_no_reference(monkeypatch, kind):
    monkeypatch.setattr(_fast, "parse", None)
    text = kind(rb'{"b": [1.0, "x:y"], "a": "\u003a\u003c"}')
    assert _fast.canonicalize_json(text) == b'{"a":":<","b":[1,"x:y"]}'


@settings(max_examples=200)
@given(well_formed, st.sampled_from([str, str.encode, lambda text: bytearray(text.encode())]))
def test_well_formed_text(text, kind):
    assert_agree(kind(text))


@settings(max_examples=200)
@given(documents(COLONS, words))
def test_repeated_names_among_colons(text):
    assert_agree(text)


@settings(max_examples=200)
@given(documents(["a", "\ud800", *BAD_LETTERS], st.sampled_from(["1", *BAD_LEAVES])))
def test_bad_strings_and_numbers(text):
    assert_agree(text)
    assert_agree(text.encode(errors="surrogatepass"))


@settings(max_examples=200)
@given(numbers)
def test_numbers(number):
    assert_agree(number)
    assert_agree(f"[1e-6,{number}]")
    assert_agree(f"[{','.join([number] * 16)}]")


@pytest.mark.parametrize("before", ["", "1e-6,", "0.5," * 201], ids=["alone", "odd", "many"])
@pytest.mark.parametrize("zeros", [280, 299, 300, 800, 9999, 10_000, 99_999, 100_000, 2**20])
def test_long_digits_that_an_exponent_makes_up_for(before, zeros):
    """The floats before a number decide which parser reads it."""
    pad = "0" * zeros
    spellings = {
        f"0.{pad}1e{zeros + 1}": "1",
        f"-0.{pad}25E+{zeros}": "-0.25",
        f"15{pad}e-{zeros + 1}": "1.5",
        f"1{pad}.{pad}e-{zeros}": "1",
        f"7e{pad}1": "70",
        f"9007199254740993.{pad}1": "9007199254740994",
        f"9007199254740993{pad}e-{zeros}": "9007199254740992",
    }
    for spelling, canonical in spellings.items():
        expected = plain.canonicalize_json(f"[{before}{canonical}]")
        assert _fast.canonicalize_json(f"[{before}{spelling}]") == expected


def test_every_small_damage():
    text = '{"a":[-1.5e+3,0,true,null],"\u00e9\U0001f98a":"\\u003a\\ud83e\\udd8a\\n"}'.encode()
    for at in range(len(text) + 1):
        assert_agree(text[:at])
        for stray in [b"", *(bytes([byte]) for byte in STRAY_BYTES)]:
            assert_agree(text[:at] + stray + text[at:])
            assert_agree(text[:at] + stray + text[at + 1 :])


HOSTILE = {
    "an escape makes up for the lost colon": r'{"a":1,"a":"\u003a"}',
    "in capitals, in a name": r'{"a":1,"a":2,"\u003A":3}',
    "only the look of that escape": r'{"a":"\\u003a"}',
    "the displaced member is the bad one": '{"a":1e999,"a":1}',
    "a byte order mark": "\ufeff{}",
    "two of them": "\ufeff\ufeff{}",
    "a pair of surrogates in a str": '"\ud83e\udd8a"',
    "the largest integer": str(2**1024 - 2**970 - 1),
    "one more": str(2**1024 - 2**970),
    "more digits than int() takes": "9" * 5000,
    "an exponent past 64 bits": f"[0e{2**64},1e-{2**64 + 1}]",
    "an exponent that wraps to 1": f"1e{2**64 + 1}",
    "zeros that an exponent undoes": f"0.{'0' * 20_000}1e20001",
    "digits that an exponent undoes": f"1{'0' * 20_000}e-20000",
    "a million of them": f"[0.{'0' * 10**6}1e1000001,1{'0' * 10**6}e-1000000]",
    "never closed": "[" * 100_000,
}


@pytest.mark.parametrize("case", HOSTILE)
def test_hostile_text(case):
    assert_agree(HOSTILE[case])
    assert_agree(HOSTILE[case].encode(errors="surrogatepass"))


@pytest.mark.parametrize("depth", [199, 200, 201, 5000])
@pytest.mark.parametrize("inmost", ["1", "[]", "{}", str([0.5] * 16), '{"\U00010000":1}'])
def test_depth(depth, inmost):
    assert_agree("[" * depth + inmost + "]" * depth)
    assert_agree('{"a":' * depth + inmost + "}" * depth)


@pytest.mark.parametrize("number", ["1e3", "1e-3", "1e20", "1e21", "9999999999999999", "1.0", "-0"])
def test_numbers_that_grow_cannot_make_up_for_a_lost_member(number):
    for count, lost, pad in itertools.product([*range(8), 201], ["0", number], ["", "a" * 12]):
        assert_agree(f'[{f"{number}," * count}{{"{pad}":{lost},"{pad}":0}}]')


def test_names_with_one_xxh3_hash_stay_apart():
    """A parser that remembers names by their hash alone, as orjson does, confuses these."""
    first, second = (start * 2 + "a" * 48 for start in ("\u0800a\x80\x80", '$_mt\x16\x05$"'))
    assert_agree(json.dumps([{first: 1}, {second: 2}]))


@pytest.mark.parametrize("text", [None, 1, memoryview(b"1"), ["1"]])
def test_what_is_not_text(text):
    assert_agree(text)


@pytest.mark.parametrize("text", [b'"123456789"', '"123456789"', '"\u00e9\u00e9\u00e9\u00e9a"'])
def test_text_past_the_limit_is_left_to_the_reference(monkeypatch, text):
    monkeypatch.setattr("samebytes._fast.text.MAX_TEXT_BYTES", 10)
    monkeypatch.setattr("samebytes.reference.parse.MAX_TEXT_BYTES", 10)
    assert outcome(_fast.canonicalize_json, text)[0] == "too-large"


def test_every_vector():
    for vector in load_vectors("json"):
        text = input_of(vector["input"])
        assert outcome(_fast.fingerprint_json, text) == outcome(plain.fingerprint_json, text)
