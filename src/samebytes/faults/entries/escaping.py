"""Characters that are escaped wrongly, and lone surrogates that are let through."""

import re

from samebytes.faults.entries._fixes import JSONTEXT_IN_GO
from samebytes.faults.entries.fault import Change, Fault, replace, wrap
from samebytes.faults.model.steps import hex_escape, refuse

_REFUSE = "Refuse a string that holds half of a surrogate pair."
_AS_ITSELF = "Escape only the quotation mark, the backslash and characters below U+0020."
_UNESCAPED_IN_PHP = "Pass both `JSON_UNESCAPED_UNICODE` and `JSON_UNESCAPED_LINE_TERMINATORS`."
_BY_HAND_IN_CSHARP = "Write strings yourself; even `UnsafeRelaxedJsonEscaping` escapes too much."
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
            "Any": _AS_ITSELF,
            "Python": "Pass `ensure_ascii=False`.",
            "PHP": _UNESCAPED_IN_PHP,
            "C#": _BY_HAND_IN_CSHARP,
        },
        origin="Python's json",
    ),
    Fault(
        "escapes-html",
        "STR-3",
        "The characters <, > and & are written as \\u escapes.",
        _hex_escapes("[<>&]"),
        {
            "Any": _AS_ITSELF,
            "Go": "Call `SetEscapeHTML(false)` on an encoder, and trim the line feed that it adds.",
            "Java": "In Gson, call `disableHtmlEscaping()`.",
            "Ruby": "Use `JSON.generate`, not Rails's `to_json`.",
            "C#": _BY_HAND_IN_CSHARP,
        },
        origin="Go's encoding/json",
    ),
    Fault(
        "escapes-line-separators",
        "STR-3",
        "U+2028 and U+2029 are written as \\u escapes.",
        _hex_escapes("[\u2028\u2029]"),
        {
            "Any": _AS_ITSELF,
            "Go": "Use an RFC 8785 library; `encoding/json` always escapes these two.",
            "PHP": _UNESCAPED_IN_PHP,
        },
        origin="Go's encoding/json",
    ),
    Fault(
        "escapes-delete",
        "STR-3",
        "U+007F is written as a \\u escape.",
        _hex_escapes("\x7f"),
        {"Any": _AS_ITSELF, "Python": "Pass `ensure_ascii=False`."},
        origin="Python's json",
    ),
    Fault(
        "escapes-delete-in-names",
        "STR-3",
        "U+007F is written as a \\u escape in names, though not in values.",
        wrap("name_text", lambda _, text: text.replace("\x7f", hex_escape("\x7f"))),
        {"Any": "Write names and string values with one function."},
        origin="titanium-jcs 1.1.1",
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
        {"Any": _AS_ITSELF, "Java": "In Gson, call `disableHtmlEscaping()`."},
    ),
    Fault(
        "escapes-quotes-and-plus",
        "STR-3",
        "Quotation marks of all three kinds, and +, are written as \\u escapes.",
        _hex_escapes("[\"'`+]"),
        {"Any": _AS_ITSELF + ' Write the mark as `\\"`.', "C#": _BY_HAND_IN_CSHARP},
        origin="System.Text.Json",
    ),
    Fault(
        "escapes-slash",
        "STR-3",
        "The slash is written as \\/.",
        _writes({"/": "\\/"}),
        {
            "Any": _AS_ITSELF,
            "PHP": "Pass `JSON_UNESCAPED_SLASHES`.",
            "Swift": "Add `.withoutEscapingSlashes`.",
        },
        origin="PHP's json_encode",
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
        origin="securesystemslib",
    ),
    Fault(
        "raw-line-feeds-and-tabs",
        "STR-2",
        "Line feeds, tabs and the other controls that have a short escape are not escaped.",
        _writes({character: character for character in "\b\t\n\f\r"}),
        {"Any": "Write `\\b`, `\\t`, `\\n`, `\\f` and `\\r`."},
        origin="securesystemslib",
    ),
    Fault(
        "host-language-escapes",
        "STR-2",
        "Control characters get escapes that JSON lacks, such as \\x00 and \\v.",
        _writes(
            {chr(code): f"\\x{code:02x}" for code in (*range(7), *range(14, 32), 127)}
            | {"\a": "\\a", "\v": "\\v"}
        ),
        {
            "Any": "Quote strings as STR-2 says, not with the language's own quoting function.",
            "Go": "Do not quote with `strconv.Quote` or `%q`.",
        },
        origin="Go's strconv",
    ),
    Fault(
        "upper-case-escapes",
        "STR-2",
        "The hex digits of \\u escapes are upper case.",
        wrap(
            "escape", lambda _, text: text.upper().replace("U", "u") if text[:2] == "\\u" else text
        ),
        {
            "Any": "Write the four hex digits in lower case.",
            "Java": "In Jackson, disable `JsonWriteFeature.WRITE_HEX_UPPER_CASE`.",
        },
        origin="System.Text.Json",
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
        {
            "Any": "Hold strings in a type that can carry U+0000.",
            "SQL": "Canonicalize before the value reaches jsonb, which cannot hold U+0000.",
        },
        origin="PostgreSQL's jsonb",
    ),
    Fault(
        "lone-surrogate-escaped",
        "REF-1",
        "A lone surrogate is written back as an escape, not refused.",
        replace("lone_surrogate", hex_escape),
        {
            "Any": _REFUSE,
            "JavaScript": "Throw unless `text.isWellFormed()`, for names too.",
            "Python": "Pass `ensure_ascii=False`, and encode the result as UTF-8.",
        },
        origin="Python's json",
    ),
    Fault(
        "lone-surrogate-replaced",
        "REF-1",
        "A lone surrogate becomes U+FFFD, and is not refused.",
        replace("lone_surrogate", lambda _: "\ufffd"),
        {"Any": _REFUSE, "Go": JSONTEXT_IN_GO},
        origin="Go's encoding/json",
    ),
    Fault(
        "lone-low-surrogate-replaced",
        "REF-1",
        "A lone low surrogate becomes U+FFFD, though a lone high one is refused.",
        replace("lone_surrogate", lambda char: "\ufffd" if char >= "\udc00" else refuse()),
        {"Any": _REFUSE},
        origin="jq 1.6",
    ),
    Fault(
        "lone-surrogate-as-question-mark",
        "REF-1",
        "A lone surrogate becomes a question mark, and is not refused.",
        replace("lone_surrogate", lambda _: "?"),
        {
            "Any": _REFUSE,
            "Java": "Encode with `UTF_8.newEncoder()`, which throws where `getBytes` substitutes.",
        },
        origin="java-json-canonicalization 1.1",
    ),
    Fault(
        "lone-surrogate-encoded",
        "REF-1",
        "A lone surrogate is encoded as if it were a character, not refused.",
        replace("lone_surrogate", str),
        {"Any": _REFUSE},
    ),
]
