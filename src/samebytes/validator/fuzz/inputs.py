"""Hypothesis strategies for each operation's input.

JSON is built as text, so that spellings vary. Nothing that the spec leaves open is generated:
no leading byte order mark, no nesting past 100, no category with a letter newer than Unicode 6.
"""

import json
import math
import struct
from decimal import Context, Decimal
from typing import Any

from hypothesis import strategies as st

from samebytes.reference.chain import prefix_chain

_EDGES = (
    "aAbZ_019 \"\\/<>&'=`\x00\x01\b\t\n\v\f\r\x1b\x1f\x7f\x80\x85\xa0\xdf\xe9\u0130\u0301\u07ff"
    "\u0800\u200b\u2028\u2029\u212b\ud7ff\ue000\ufb01\ufeff\uff5e\ufffd\uffff\U00010000\U0001f98a"
    "\U0010ffff"
)
_WORDS = [
    *("", "a", "A", "b", "ab", "a b", "0", "9", "10", "-1", "01", "1.0", "4294967295"),
    *("__proto__", "toJSON", "constructor", "hasOwnProperty", "length", "json_class", "$ref"),
    *("model", "stream", "user", "cache_control", "required", "null", "2026-01-01T00:00:00.000Z"),
    *('{"b": 1.0, "a": 2}', "\\u0041", "\uff5e", "\U0001f98a", "e\u0301", "\xe9", "a\r\n"),
]
_SOURCE_PIECES = ["A", "b", "Memory", "::", ":", ".", " ", "I", "2", "10", "__proto__"]
_SOURCE_PIECES += ["\u03a3", "\u0130", "\u1e9e", "\xdf", "\xc9", "\U00010400"]
_STRAY_BYTES = [b",", b"0", b"+", b".", b"'", b'"', b"\\", b"\n", b"\f", b"//", b"]", b"}", b"x"]
_STRAY_BYTES += [b"\0", b"\xff", b"\xc0\xaf", b"\xed\xa0\x80", b"\xe2\x82"]
_EXACT = Context(prec=1200)  # more digits than any double has

# From integers, because st.characters() builds a table of Unicode and stores it on disk.
_characters = st.sampled_from(_EDGES) | (
    st.integers(0, 0xD7FF) | st.integers(0xE000, 0x10FFFF)
).map(chr)
_texts = st.sampled_from(_WORDS) | st.lists(_characters, max_size=5).map("".join)
_gaps = st.sampled_from(["", "", "", " ", "\n", "\t", "\r\n"])


def _escape_all(text: str) -> str:
    units = text.encode("utf-16-be").hex(" ", 2).upper().split()
    return '"' + "".join(f"\\u{unit}" for unit in units) + '"'


_STRING_SPELLINGS = [
    lambda text: json.dumps(text, ensure_ascii=False),
    json.dumps,
    lambda text: json.dumps(text).replace("/", "\\/"),
    _escape_all,
]


def _near_midpoint(number: float, nudge: int) -> str:
    """Halfway to the next double, or a hair to one side: where a hasty parser goes wrong."""
    middle = _EXACT.divide(_EXACT.add(Decimal(number), Decimal(math.nextafter(number, 0))), 2)
    hair = Decimal(nudge).scaleb(middle.adjusted() - 60)
    return f"{_EXACT.add(middle, hair).normalize(_EXACT):e}"


_doubles = (
    st.integers(0, 2**64 - 1)
    .map(lambda bits: struct.unpack(">d", bits.to_bytes(8))[0])
    .filter(math.isfinite)
) | st.floats(allow_nan=False, allow_infinity=False)
_numbers = st.one_of(
    st.integers(-1000, 1000).map(str),
    st.builds("{}.{}".format, st.integers(-9, 99), st.sampled_from(["0", "5", "10", "000"])),
    st.builds(
        "{}{}{}".format,
        st.sampled_from(["1", "-1", "1.5", "9.999999999999999", "0", "-0", "-0.0", "0.001"]),
        st.sampled_from(["e", "E"]),
        (st.integers(-9, 24) | st.integers(-330, 310)).flatmap(
            lambda power: st.sampled_from([f"{power}", f"{power:+04}"])
        ),
    ),
    st.builds(format, _doubles, st.sampled_from(["", ".16e", ".25E", ".3e"])),
    st.builds(lambda power, off: str(2**power + off), st.integers(30, 130), st.integers(-3, 3)),
    st.builds(_near_midpoint, _doubles, st.integers(-1, 1)),
)
_strings = st.builds(lambda text, spell: spell(text), _texts, st.sampled_from(_STRING_SPELLINGS))
_scalars = st.one_of(st.sampled_from(["null", "true", "false"]), _numbers, _strings)
_refused_scalars = st.sampled_from(["NaN", "Infinity", "-Infinity", "1e309", "-2e308"]) | st.builds(
    '"{}\\u{:04x}{}"'.format,
    st.sampled_from(["", "a", "\\ud83e\\udd8a"]),
    st.integers(0xD800, 0xDFFF),
    st.sampled_from(["", "a", "\\u0041", "\\ud800"]),
)


# Names that are sorted rightly only by UTF-16 unit, unescaped, and as text.
_NAME_FAMILIES = [
    ["\ud7ff", "\ue000", "\uff5e", "\U00010000", "\U0001f98a", "a\uff5e", "a\U0001f98a"],
    ["0", "9", "10", "-1", "01", "1.5", "4294967294", "4294967295", "", "a"],
    ["a", "A", "b", "B", "_", "aa", "a b", "a!", "\xe9", "e\u0301", "z"],
    ["\n", "\r", "\t", "\x01", "\x1f", '"', "\\", "#", "A", "a", "\x7f", "\x80"],
    ["__proto__", "toJSON", "constructor", "length", "z", "a"],
]
_rival_names = st.sampled_from(_NAME_FAMILIES).flatmap(
    lambda family: st.lists(st.sampled_from(family), min_size=2, max_size=4, unique=True)
)


@st.composite
def _values(draw: st.DrawFn, depth: int, repeats: bool) -> str:
    shape = draw(st.sampled_from(["scalar", "array", "object"])) if depth else "scalar"
    if shape == "scalar":
        return draw(_scalars)
    gap, inner = draw(_gaps), _values(depth - 1, repeats)
    if shape == "array":
        return f"[{gap}{f'{gap},'.join(draw(st.lists(inner, max_size=3)))}]"
    names = draw(st.lists(_strings, max_size=3, unique_by=None if repeats else json.loads))
    return "{" + ",".join(f"{name}:{gap}{draw(inner)}" for name in names) + "}"


def _object_of(names: list[str]) -> str:
    return "{" + ",".join(f"{json.dumps(name)}:{index}" for index, name in enumerate(names)) + "}"


def _with_stray(text: bytes, stray: bytes, at: int, replaced: int) -> bytes:
    at %= len(text) + 1
    return text[:at] + stray + text[at + replaced :]


def _documents(strict: bool) -> list[st.SearchStrategy[bytes]]:
    frames = st.sampled_from(["%s", "[%s]", '{"a":%s}', '{"a":[{"b":%s}]}', " %s\n"])
    deep_frames = st.integers(0, 100).map(lambda depth: "[" * depth + "%s" + "]" * depth)
    topics = [
        _values(3, strict),
        st.builds(str.__mod__, frames, _rival_names.map(_object_of)),
        st.lists(_numbers, min_size=1).map(lambda numbers: f"[{','.join(numbers)}]"),
        st.builds(str.__mod__, frames | deep_frames, _strings | _refused_scalars),
    ]
    documents = [topic.map(str.encode) for topic in topics]
    sound, strays = _values(2, strict).map(str.encode), st.sampled_from(_STRAY_BYTES)
    damaged = st.builds(_with_stray, sound, strays, st.integers(0, 200), st.integers(0, 1))
    return [*documents, damaged] if strict else documents


def _prompts(strict: bool) -> st.SearchStrategy[dict[str, Any]]:
    pieces = _SOURCE_PIECES + ["Prefix", "tool_schemas"] * strict
    sources = st.lists(st.sampled_from(pieces), max_size=4).map("".join)
    # A vector's file cannot carry a NUL.
    contents = _texts.filter(lambda text: "\0" not in text) | st.just("\n\n")
    fragments = st.lists(
        st.fixed_dictionaries({"source": sources, "content": contents}), max_size=5
    )
    return st.fixed_dictionaries({"fragments": fragments, "tool_serial": st.none() | contents})


# Few names and fewer contents, so that two chains have much in common.
_chains = st.builds(
    prefix_chain,
    st.lists(
        st.tuples(
            st.sampled_from(["a", "b", "c", "", "10", "2", "__proto__"]), st.sampled_from("xy")
        ),
        max_size=4,
        unique_by=lambda fragment: fragment[0],
    ),
    st.sampled_from([None, "x", "y"]),
)
_chain_pairs = st.fixed_dictionaries({"current": _chains, "previous": _chains | st.none()})


def topics_for(op: str, strict: bool) -> list[st.SearchStrategy[Any]]:
    """Kept apart, so that faults of one kind do not crowd out the search for another.

    With `strict`, there is also input that only a should clause covers.
    """
    if op in ("canonicalize", "fingerprint"):
        return _documents(strict)
    return [_prompts(strict) if op == "chain" else _chain_pairs]
