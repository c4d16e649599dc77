"""Text that a parser should refuse, or reads wrongly."""

import json
import re
from collections.abc import Callable

from samebytes.faults.fault import Change, Fault, replace, wrap
from samebytes.faults.perform import DECODER
from samebytes.faults.steps import Members, escape, refuse

_STRICT = {"Any": "Use a strict parser, or turn its extensions off."}
_UTF8 = "Check that the bytes are UTF-8 before you parse them."
# A string, even one with no end, so that a search passes over the text once.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_SURROGATE = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]?")
_PAIR = re.compile(r"\\\\|(\\u[dD][89abAB][0-9a-fA-F]{2}\\u)([0-9a-fA-F]{4})")

Edit = Callable[[re.Match[str]], str]


def _outside_strings(pattern: str, edit: Edit) -> Change:
    search = re.compile(f"{_STRING}|{pattern}", re.DOTALL)
    return wrap(
        "repair", lambda _, text: search.sub(lambda m: m[0] if m[0][0] == '"' else edit(m), text)
    )


def _inside_strings(pattern: str, edit: Edit) -> Change:
    strings, search = re.compile(_STRING, re.DOTALL), re.compile(pattern, re.DOTALL)
    return wrap("repair", lambda _, text: strings.sub(lambda m: search.sub(edit, m[0]), text))


def _first_value(_: str, text: str) -> str:
    text = text.lstrip(" \t\r\n")
    try:
        return text[: DECODER.raw_decode(text)[1]]
    except json.JSONDecodeError:
        return text


def _first_wins(members: Members) -> Members:
    first = dict(reversed(members))
    return tuple((name, first[name]) for name in dict(members))


def _overwrite_nulls(members: Members) -> Members:
    kept: dict[str, object] = {}
    for name, value in members:
        kept[name] = value if kept.get(name) is None else refuse()
    return tuple(kept.items())


def _force_low_half(pair: re.Match[str]) -> str:
    if not pair[1] or 0xDC00 <= (unit := int(pair[2], 16)) <= 0xDFFF:
        return pair[0]
    return f"{pair[1]}{0xDC00 | unit & 0x3FF:x}"


def _replace_each_byte(data: bytes) -> str:
    return re.sub("[\udc80-\udcff]", "\ufffd", data.decode(errors="surrogateescape"))


def _replace_by_lead_byte(data: bytes) -> str:
    """One U+FFFD for a lead byte and the continuation bytes that it promises."""
    tail = "[\udc80-\udcbf]"
    broken = f"[\udce0-\udcef]{tail}{{,2}}|[\udcf0-\udcf4]{tail}{{,3}}|[\udc80-\udcff]"
    return re.sub(broken, "\ufffd", data.decode(errors="surrogateescape"))


ENTRIES = [
    Fault(
        "last-duplicate-wins",
        "REF-3",
        "Of two members with one name the last is kept, and the text is not refused.",
        replace("repeated", lambda members: tuple(dict(members).items())),
        {
            "Any": "Refuse repeats while parsing; afterwards they are gone.",
            "Python": "Check for them in an `object_pairs_hook`.",
            "Go": "Parse with `jsontext`, which refuses them.",
            "Java": "In Jackson, enable `STRICT_DUPLICATE_DETECTION`.",
        },
    ),
    Fault(
        "first-duplicate-wins",
        "REF-3",
        "Of two members with one name the first is kept, and the text is not refused.",
        replace("repeated", _first_wins),
        {"Any": "Refuse repeats while parsing."},
    ),
    Fault(
        "null-duplicate-overwritten",
        "REF-3",
        "A repeated name is accepted when its earlier value is null.",
        replace("repeated", _overwrite_nulls),
        {"Java": "Test with `containsKey`; `put` returns null for a null value too."},
    ),
    Fault(
        "keeps-duplicates",
        "REF-3",
        "Two members with one name are both written.",
        replace("repeated", tuple),
        {"Any": "After sorting, refuse when two neighbours have one name."},
    ),
    Fault(
        "invalid-utf8-replaced",
        "REF-5",
        "Malformed UTF-8 becomes U+FFFD, and is not refused.",
        replace("decode", lambda data: data.decode(errors="replace")),
        {
            "JavaScript": 'Decode with `new TextDecoder("utf-8", { fatal: true })`.',
        },
    ),
    Fault(
        "invalid-utf8-replaced-bytewise",
        "REF-5",
        "Each byte of malformed UTF-8 becomes U+FFFD, and the text is not refused.",
        replace("decode", _replace_each_byte),
        {"Go": "Refuse the input unless `utf8.Valid` accepts it."},
    ),
    Fault(
        "invalid-utf8-replaced-by-sequence",
        "REF-5",
        "Each malformed UTF-8 sequence becomes one U+FFFD, and the text is not refused.",
        replace("decode", _replace_by_lead_byte),
        {"Any": _UTF8},
    ),
    Fault(
        "invalid-utf8-replaced-by-surrogate",
        "REF-5",
        "Malformed UTF-8 becomes U+FFFD, one for each encoded surrogate, and is not refused.",
        replace("decode", lambda data: _SURROGATE.sub(b"\xff", data).decode(errors="replace")),
        {"Java": "Decode with `UTF_8.newDecoder()`, not `new String`."},
    ),
    Fault(
        "invalid-utf8-dropped",
        "REF-5",
        "Malformed UTF-8 is skipped, not refused.",
        replace("decode", lambda data: data.decode(errors="ignore")),
        {"Python": 'Decode without `errors="ignore"`.'},
    ),
    Fault(
        "guesses-encoding",
        "REF-5",
        "UTF-16, UTF-32 and encoded surrogates are read as if they were allowed.",
        replace("decode", lambda data: data.decode(json.detect_encoding(data), "surrogatepass")),
        {"Python": "Call `data.decode()` first; given bytes, `json.loads` guesses."},
    ),
    Fault(
        "decodes-as-latin-1",
        "STR-3",
        "The input is read as Latin-1, so its UTF-8 is encoded twice.",
        replace("decode", lambda data: data.decode("latin-1")),
        {"Any": "Name UTF-8 when you decode; do not use the platform's default."},
        in_parser=True,
    ),
    Fault(
        "pairs-any-escape",
        "REF-1",
        "Any escape after a high surrogate is taken for the low half of a pair.",
        wrap("decode", lambda _, text: _PAIR.sub(_force_low_half, text)),
        {"Ruby": "Check the pairs of surrogate escapes before `JSON.parse`."},
        in_parser=True,
    ),
    Fault(
        "accepts-comments",
        "REF-4",
        "Comments are accepted.",
        _outside_strings(
            r"/\*.*?(?:\*/|$)|//[^\n]*\n", lambda m: " " if m[0].endswith(("*/", "\n")) else m[0]
        ),
        {
            **_STRICT,
            "Ruby": "Refuse a `/` outside strings before `JSON.parse`, which skips comments.",
        },
    ),
    Fault(
        "accepts-single-quotes",
        "REF-4",
        "Strings in single quotes are accepted.",
        _outside_strings(r"'([^'\"]*)'", lambda m: f'"{m[1]}"'),
        _STRICT,
    ),
    Fault(
        "accepts-bare-names",
        "REF-4",
        "Names without quotation marks are accepted.",
        _outside_strings(r"\b\w++(?=\s*:)", lambda m: f'"{m[0]}"'),
        _STRICT,
    ),
    Fault(
        "accepts-trailing-commas",
        "REF-4",
        "A comma before a closing bracket is accepted.",
        _outside_strings(r",(?=\s*[]}])", lambda _: ""),
        _STRICT,
    ),
    Fault(
        "accepts-plus-sign",
        "REF-4",
        "A plus sign before a number is accepted.",
        _outside_strings(r"(?<![\w.+-])\+(?=[\d.])", lambda _: ""),
        _STRICT,
    ),
    Fault(
        "accepts-leading-zeros",
        "REF-4",
        "Numbers with leading zeros are accepted.",
        _outside_strings(r"(?<![\w.])(?<![eE][+-])0+(?=\d)", lambda _: ""),
        _STRICT,
    ),
    Fault(
        "accepts-bare-point",
        "REF-4",
        "Numbers such as .5 and 1. are accepted.",
        _outside_strings(
            r"(?<![\w.])\.(?=\d)|(?<=\d)(\.)(?![\d.])", lambda m: ".0" if m[1] else "0."
        ),
        _STRICT,
    ),
    Fault(
        "accepts-raw-controls",
        "REF-4",
        "Unescaped control characters in a string are accepted.",
        _inside_strings(r"[\x00-\x1f]", lambda m: escape(m[0])),
        {**_STRICT, "Python": "Do not pass `strict=False`."},
    ),
    Fault(
        "accepts-unknown-escapes",
        "REF-4",
        "An unknown escape such as \\q is read as its letter.",
        _inside_strings(r"\\(.)", lambda m: m[0] if m[1] in '"\\/bfnrtu' else m[1]),
        _STRICT,
    ),
    Fault(
        "accepts-other-white-space",
        "REF-4",
        "Form feeds and vertical tabs are taken for white space.",
        _outside_strings(r"[\v\f]", lambda _: " "),
        {"Any": "Skip only spaces, tabs, line feeds and carriage returns."},
    ),
    Fault(
        "ignores-trailing-text",
        "REF-4",
        "Whatever follows the first value is ignored.",
        wrap("repair", _first_value),
        {
            "Go": "Use `json.Unmarshal`, or check for `io.EOF` after `Decode`.",
            "Java": "In Jackson, enable `FAIL_ON_TRAILING_TOKENS`.",
        },
    ),
    Fault(
        "empty-input-as-null",
        "REF-4",
        "An empty text is read as null.",
        wrap("repair", lambda _, text: text if text.strip(" \t\r\n") else "null"),
        {"Any": "Refuse a text that holds no value."},
    ),
]
