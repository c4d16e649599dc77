"""Text that a parser should refuse, or reads wrongly."""

import json
import re
from collections.abc import Callable

from samebytes.faults.entries._fixes import JSONTEXT_IN_GO
from samebytes.faults.entries.fault import Change, Fault, replace, wrap
from samebytes.faults.model.perform import DECODER
from samebytes.faults.model.steps import Members, escape, refuse

_STRICT = {"Any": "Use a strict parser, or turn its extensions off."}
# A string, even one with no end, so that a search passes over the text once.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_TOKEN = re.compile(r"[^ \t\r\n]")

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


def _cut_at_nul(_: str, text: str) -> str:
    """jq finds a line's length from its line feed or, failing that, as a C string's."""
    nul = text.find("\0", text.rfind("\n") + 1)
    return text if nul < 0 else text[:nul]


def _each_text(stream: str) -> list[str]:
    texts, end = [], 0
    while start := _TOKEN.search(stream, end):
        end = DECODER.raw_decode(stream, start.start())[1]
        texts.append(stream[start.start() : end])
    return texts


def _first_wins(members: Members) -> Members:
    first = dict(reversed(members))
    return tuple((name, first[name]) for name in dict(members))


def _overwrite_nulls(members: Members) -> Members:
    kept: dict[str, object] = {}
    for name, value in members:
        kept[name] = value if kept.get(name) is None else refuse()
    return tuple(kept.items())


ENTRIES = [
    Fault(
        "last-duplicate-wins",
        "REF-3",
        "Of two members with one name the last is kept, and the text is not refused.",
        replace("repeated", lambda members: tuple(dict(members).items())),
        {
            "Any": "Refuse repeats while parsing; afterwards they are gone.",
            "Python": "Check for them in an `object_pairs_hook`.",
            "Go": JSONTEXT_IN_GO,
            "Java": "In Jackson, enable `STRICT_DUPLICATE_DETECTION`.",
        },
        origin="Python's json",
    ),
    Fault(
        "first-duplicate-wins",
        "REF-3",
        "Of two members with one name the first is kept, and the text is not refused.",
        replace("repeated", _first_wins),
        {"Any": "Refuse repeats while parsing."},
        origin="https://github.com/matrix-org/matrix-spec/issues/1246",
    ),
    Fault(
        "null-duplicate-overwritten",
        "REF-3",
        "A repeated name is accepted when its earlier value is null.",
        replace("repeated", _overwrite_nulls),
        {
            "Any": "Test whether the name is present, not whether its value is null.",
            "Java": "Test with `containsKey`; `put` returns null for a null value too.",
        },
        origin="java-json-canonicalization 1.1",
    ),
    Fault(
        "keeps-duplicates",
        "REF-3",
        "Two members with one name are both written.",
        replace("repeated", tuple),
        {"Any": "After sorting, refuse when two neighbours have one name."},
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
        origin="Ruby's JSON",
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
        origin="jq 1.6",
    ),
    Fault(
        "accepts-leading-zeros",
        "REF-4",
        "Numbers with leading zeros are accepted.",
        _outside_strings(r"(?<![\w.])(?<![eE][+-])0+(?=\d)", lambda _: ""),
        _STRICT,
        origin="jq 1.6",
    ),
    Fault(
        "accepts-bare-point",
        "REF-4",
        "Numbers such as .5 and 1. are accepted.",
        _outside_strings(
            r"(?<![\w.])\.(?=\d)|(?<=\d)(\.)(?![\d.])", lambda m: ".0" if m[1] else "0."
        ),
        _STRICT,
        origin="jq 1.6",
    ),
    Fault(
        "accepts-raw-controls",
        "REF-4",
        "Unescaped control characters in a string are accepted.",
        _inside_strings(r"[\x00-\x1f]", lambda m: escape(m[0])),
        {**_STRICT, "Python": "Do not pass `strict=False`."},
    ),
    Fault(
        "accepts-raw-last-control",
        "REF-4",
        "An unescaped U+001F in a string is accepted, though other controls are refused.",
        _inside_strings(r"\x1f", lambda m: escape(m[0])),
        {"Any": "Refuse every character below 0x20, not only those below 0x1F."},
        origin="jq 1.6",
    ),
    Fault(
        "accepts-raw-nul",
        "REF-4",
        "An unescaped NUL in a string is accepted, though other controls are refused.",
        _inside_strings(r"\x00", lambda m: escape(m[0])),
        {"Any": "Refuse every character below 0x20, zero included."},
        origin="jq 1.6",
    ),
    Fault(
        "accepts-unknown-escapes",
        "REF-4",
        "An unknown escape such as \\q is read as its letter.",
        _inside_strings(r"\\(.)", lambda m: m[0] if m[1] in '"\\/bfnrtu' else m[1]),
        _STRICT,
        origin="Ruby's JSON",
    ),
    Fault(
        "accepts-other-white-space",
        "REF-4",
        "Form feeds and vertical tabs are taken for white space.",
        _outside_strings(r"[\v\f]", lambda _: " "),
        {"Any": "Skip only spaces, tabs, line feeds and carriage returns."},
    ),
    Fault(
        "accepts-form-feed-before-numbers",
        "REF-4",
        "Form feeds and vertical tabs are skipped before a number, and nowhere else.",
        _outside_strings(r"(?<![\v\f])[\v\f]++(?=[-+.\d])", lambda _: " "),
        {"Any": "Check a number's grammar before a conversion that skips leading white space."},
        origin="jq 1.6",
    ),
    Fault(
        "ignores-trailing-text",
        "REF-4",
        "Whatever follows the first value is ignored.",
        wrap("repair", _first_value),
        {
            "Any": "Refuse a text unless only white space follows its value.",
            "Go": "Use `json.Unmarshal`, or check for `io.EOF` after `Decode`.",
            "Java": "In Jackson, enable `FAIL_ON_TRAILING_TOKENS`.",
        },
        origin="titanium-jcs 1.1.1",
    ),
    Fault(
        "input-ends-at-nul",
        "REF-4",
        "A NUL byte in the last line is taken for the end of the input.",
        wrap("repair", _cut_at_nul),
        {"Any": "Give the parser the input's length; do not look for a NUL to find it."},
        origin="jq 1.6",
    ),
    Fault(
        "accepts-any-number-of-texts",
        "REF-4",
        "The input is read as a stream of texts, so none or several are accepted.",
        replace("texts", _each_text),
        {
            "Any": "Refuse an input unless it holds exactly one value.",
            "jq": "Pass `--slurp`, and filter with `if length == 1 then .[0] else error end`.",
        },
        origin="jq 1.6",
    ),
    Fault(
        "empty-input-as-null",
        "REF-4",
        "An empty text is read as null.",
        wrap("repair", lambda _, text: text if text.strip(" \t\r\n") else "null"),
        {"Any": "Refuse a text that holds no value."},
    ),
]
