"""Bytes between and around the tokens."""

from samebytes.faults.entries.fault import Fault, replace, wrap
from samebytes.faults.model.steps import utf8, utf16

_COMPACT = {"Any": "Turn pretty printing off."}


def _surrogate_pairs(text: str) -> bytes:
    halves = (utf16(character) for character in text)
    return utf8(
        "".join(chr(int.from_bytes(h[i : i + 2])) for h in halves for i in range(0, len(h), 2))
    )


ENTRIES = [
    Fault(
        "spaces-after-separators",
        "DOC-2",
        "A space follows each comma and colon.",
        replace("separators", lambda _: (", ", ": ", "")),
        {
            "Any": "Write a bare comma and a bare colon.",
            "Python": 'Pass `separators=(",", ":")`.',
            "SQL": "Do not hash the text of a jsonb value.",
        },
        origin="Python's json",
    ),
    Fault(
        "space-after-colon",
        "DOC-2",
        "A space follows each colon.",
        replace("separators", lambda _: (",", ": ", "")),
        {"Any": "Write a bare colon."},
    ),
    Fault(
        "indents-by-2",
        "DOC-2",
        "The output is indented by two spaces.",
        replace("separators", lambda _: (",", ": ", "  ")),
        {**_COMPACT, "jq": "Pass `-c`."},
        origin="jq 1.6",
    ),
    Fault(
        "indents-by-4",
        "DOC-2",
        "The output is indented by four spaces.",
        replace("separators", lambda _: (",", ": ", "    ")),
        _COMPACT,
    ),
    Fault(
        "final-newline",
        "DOC-2",
        "A line feed is added after the canonical bytes.",
        wrap("encode", lambda _, data: data + b"\n"),
        {
            "Any": "Write nothing after the value.",
            "Go": "Trim the line feed that `Encoder.Encode` adds.",
            "Shell": "Pipe from `printf %s`; `echo` and `jq` add a line feed.",
        },
        origin="jq 1.6",
    ),
    Fault(
        "byte-order-mark",
        "DOC-2",
        "The output starts with a byte order mark.",
        wrap("encode", lambda _, data: b"\xef\xbb\xbf" + data),
        {"Any": "Write nothing before the value.", "C#": "Write with `new UTF8Encoding(false)`."},
    ),
    Fault(
        "encodes-as-latin-1",
        "STR-3",
        "The output is Latin-1, not UTF-8.",
        replace("encode", lambda text: text.encode("latin-1", "replace")),
        {"Any": "Name UTF-8 when you encode; do not use the platform's default."},
    ),
    Fault(
        "encodes-as-ascii",
        "STR-3",
        "Characters outside ASCII become question marks.",
        replace("encode", lambda text: text.encode("ascii", "replace")),
        {
            "Any": "Name UTF-8 when you encode; do not use the platform's default.",
            "Java": "Call `getBytes(StandardCharsets.UTF_8)`.",
        },
    ),
    Fault(
        "encodes-surrogates-apart",
        "STR-3",
        "A character above U+FFFF is encoded as two surrogates (CESU-8).",
        replace("encode", lambda t: _surrogate_pairs(t) if max(t) > "\uffff" else utf8(t)),
        {"Any": "Encode the whole string at once, not one UTF-16 unit at a time."},
    ),
]
