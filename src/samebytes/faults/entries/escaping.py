"""Characters that are escaped wrongly, and lone surrogates that are let through."""

import re

from samebytes.faults.entries.fault import Change, Fault, replace, wrap
from samebytes.faults.model.steps import hex_escape, refuse

_REFUSE = "Refuse a string that holds half of a surrogate pair."
_AS_ITSELF = "Escape only the quotation mark, the backslash and characters below U+0020."
_NONCHARACTERS = {
    *range(0xFDD0, 0xFDF0),
    *range(0xFFFE, 0x110000, 0x10000),
    *range(0xFFFF, 0x110000, 0x10000),
}


def _hex_escapes(pattern: str) -> Change:
    matches = re.compile(pattern).match
    return wrap("escape", lambda char, usual: hex_escape(char) if matches(char) else usual)


def _writes(table: dict[str, str]) -> Change:
    return wrap("escape", table.get)


ENTRIES = [
    Fault(
        "escapes-non-ascii",
        "STR-3",
        "Characters outside ASCII are written as \\u escapes.",
        _hex_escapes(r"[^\x00-\x7f]"),
        {
            "Python": "Pass `ensure_ascii=False`.",
            "PHP": "Pass `JSON_UNESCAPED_UNICODE`.",
            "C#": "Write strings yourself; every built-in encoder escapes too much.",
        },
    ),
    Fault(
        "escapes-html",
        "STR-3",
        "The characters <, > and & are written as \\u escapes.",
        _hex_escapes("[<>&]"),
        {
            "Go": "Call `SetEscapeHTML(false)` on the encoder, or use an RFC 8785 library.",
            "Java": "In Gson, call `disableHtmlEscaping()`.",
            "Ruby": "Use `JSON.generate`, not Rails's `to_json`.",
        },
    ),
    Fault(
        "escapes-line-separators",
        "STR-3",
        "U+2028 and U+2029 are written as \\u escapes.",
        _hex_escapes("[\u2028\u2029]"),
        {
            "Go": "Use an RFC 8785 library; `encoding/json` always escapes these two.",
            "PHP": "Pass `JSON_UNESCAPED_LINE_TERMINATORS`.",
        },
    ),
    Fault(
        "escapes-delete",
        "STR-3",
        "U+007F is written as a \\u escape.",
        _hex_escapes("\x7f"),
        {"Any": _AS_ITSELF, "Python": "Pass `ensure_ascii=False`."},
    ),
    Fault(
        "escapes-delete-in-names",
        "STR-3",
        "U+007F is written as a \\u escape in names, though not in values.",
        wrap("name_text", lambda _, text: text.replace("\x7f", hex_escape("\x7f"))),
        {"Any": "Write names and string values with one function."},
    ),
    Fault(
        "escapes-c1-controls",
        "STR-3",
        "U+0080 to U+009F are written as \\u escapes.",
        _hex_escapes("[\x80-\x9f]"),
        {"Any": "Test for a code below 0x20, not for a control character."},
    ),
    Fault(
        "escapes-astral",
        "STR-3",
        "Characters above U+FFFF are written as pairs of \\u escapes.",
        _hex_escapes("[\U00010000-\U0010ffff]"),
        {"Any": _AS_ITSELF, "Java": "In Jackson, write to a `String` and encode that as UTF-8."},
    ),
    Fault(
        "escapes-apostrophe-and-equals",
        "STR-3",
        "The characters ' and = are written as \\u escapes.",
        _hex_escapes("['=]"),
        {"Java": "In Gson, call `disableHtmlEscaping()`."},
    ),
    Fault(
        "escapes-quotes-and-plus",
        "STR-3",
        "Quotation marks of all three kinds, and +, are written as \\u escapes.",
        _hex_escapes("[\"'`+]"),
        {"C#": "Write strings yourself; every built-in encoder escapes too much."},
    ),
    Fault(
        "escapes-slash",
        "STR-3",
        "The slash is written as \\/.",
        _writes({"/": "\\/"}),
        {"PHP": "Pass `JSON_UNESCAPED_SLASHES`.", "Swift": "Add `.withoutEscapingSlashes`."},
    ),
    Fault(
        "no-short-backspace-or-form-feed",
        "STR-2",
        "Backspace and form feed are written as \\u escapes, not as \\b and \\f.",
        _hex_escapes("[\b\f]"),
        {"Any": "Write `\\b` and `\\f`.", "Go": "Use Go 1.22 or later."},
    ),
    Fault(
        "no-short-escapes",
        "STR-2",
        "Line feeds, tabs and the like are written as \\u escapes, not as \\n and \\t.",
        _hex_escapes("[\b\t\n\f\r]"),
        {"Any": "Write `\\b`, `\\t`, `\\n`, `\\f` and `\\r`."},
    ),
    Fault(
        "raw-control-characters",
        "STR-2",
        "Control characters that have no short escape are not escaped.",
        _writes({chr(code): chr(code) for code in range(32) if chr(code) not in "\b\t\n\f\r"}),
        {"Any": "Write them as `\\u00` and two lower-case hex digits."},
    ),
    Fault(
        "host-language-escapes",
        "STR-2",
        "Control characters get escapes that JSON lacks, such as \\x00 and \\v.",
        _writes(
            {chr(code): f"\\x{code:02x}" for code in (*range(7), *range(14, 32), 127)}
            | {"\a": "\\a", "\v": "\\v"}
        ),
        {"Go": "Do not quote with `strconv.Quote` or `%q`."},
    ),
    Fault(
        "upper-case-escapes",
        "STR-2",
        "The hex digits of \\u escapes are upper case.",
        wrap(
            "escape", lambda _, text: text.upper().replace("U", "u") if text[:2] == "\\u" else text
        ),
        {
            "Any": "Format with `%04x`.",
            "Java": "In Jackson, disable `JsonWriteFeature.WRITE_HEX_UPPER_CASE`.",
        },
    ),
    Fault(
        "refuses-noncharacters",
        "RULE-3",
        "Noncharacters such as U+FFFF are refused.",
        wrap("escape", lambda char, usual: refuse() if ord(char) in _NONCHARACTERS else usual),
        {"Any": "Treat them as ordinary characters."},
    ),
    Fault(
        "refuses-nul",
        "STR-2",
        "A string that holds U+0000 is refused.",
        wrap("escape", lambda char, usual: refuse() if char == "\0" else usual),
        {"Any": "Canonicalize before the value reaches jsonb or a C string."},
    ),
    Fault(
        "lone-surrogate-escaped",
        "REF-1",
        "A lone surrogate is written back as an escape, not refused.",
        replace("lone_surrogate", hex_escape),
        {
            "JavaScript": "Throw unless `text.isWellFormed()`, for names too.",
            "Python": "Pass `ensure_ascii=False`, and encode the result as UTF-8.",
        },
    ),
    Fault(
        "lone-surrogate-replaced",
        "REF-1",
        "A lone surrogate becomes U+FFFD, and is not refused.",
        replace("lone_surrogate", lambda _: "\ufffd"),
        {"Any": _REFUSE, "Go": "Parse with `jsontext`; `encoding/json` replaces it silently."},
    ),
    Fault(
        "lone-low-surrogate-replaced",
        "REF-1",
        "A lone low surrogate becomes U+FFFD, though a lone high one is refused.",
        replace("lone_surrogate", lambda char: "\ufffd" if char >= "\udc00" else refuse()),
        {"Any": _REFUSE},
    ),
    Fault(
        "lone-surrogate-as-question-mark",
        "REF-1",
        "A lone surrogate becomes a question mark, and is not refused.",
        replace("lone_surrogate", lambda _: "?"),
        {"Java": "Encode with `UTF_8.newEncoder()`, which throws where `getBytes` substitutes."},
    ),
    Fault(
        "lone-surrogate-encoded",
        "REF-1",
        "A lone surrogate is encoded as if it were a character, not refused.",
        replace("lone_surrogate", str),
        {"Any": _REFUSE},
    ),
]
