"""Bytes and escapes that are turned into the wrong characters."""

import json
import re

from samebytes.faults.entries.fault import Fault, replace, wrap

_UTF8 = "Check that the bytes are UTF-8 before you parse them."
_SURROGATE = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]?")
_PAIR = re.compile(r"\\\\|(\\u[dD][89abAB][0-9a-fA-F]{2}\\u)([0-9a-fA-F]{4})")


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
        "invalid-utf8-replaced",
        "REF-5",
        "Malformed UTF-8 becomes U+FFFD, and is not refused.",
        replace("decode", lambda data: data.decode(errors="replace")),
        {
            "Any": _UTF8,
            "JavaScript": 'Decode with `new TextDecoder("utf-8", { fatal: true })`.',
            "C#": "Refuse the input unless `Utf8.IsValid` accepts it.",
        },
        origin="Node's Buffer",
    ),
    Fault(
        "invalid-utf8-replaced-bytewise",
        "REF-5",
        "Each byte of malformed UTF-8 becomes U+FFFD, and the text is not refused.",
        replace("decode", _replace_each_byte),
        {"Any": _UTF8, "Go": "Refuse the input unless `utf8.Valid` accepts it."},
        origin="Go's encoding/json",
    ),
    Fault(
        "invalid-utf8-replaced-by-sequence",
        "REF-5",
        "Each malformed UTF-8 sequence becomes one U+FFFD, and the text is not refused.",
        replace("decode", _replace_by_lead_byte),
        {"Any": _UTF8},
        origin="jq 1.6",
    ),
    Fault(
        "invalid-utf8-replaced-by-surrogate",
        "REF-5",
        "Malformed UTF-8 becomes U+FFFD, one for each encoded surrogate, and is not refused.",
        replace("decode", lambda data: _SURROGATE.sub(b"\xff", data).decode(errors="replace")),
        {"Any": _UTF8, "Java": "Decode with `UTF_8.newDecoder()`, not `new String`."},
        origin="titanium-jcs 1.1.1",
    ),
    Fault(
        "invalid-utf8-dropped",
        "REF-5",
        "Malformed UTF-8 is skipped, not refused.",
        replace("decode", lambda data: data.decode(errors="ignore")),
        {"Any": _UTF8, "Python": 'Decode without `errors="ignore"`.'},
    ),
    Fault(
        "guesses-encoding",
        "REF-5",
        "UTF-16, UTF-32 and encoded surrogates are read as if they were allowed.",
        replace("decode", lambda data: data.decode(json.detect_encoding(data), "surrogatepass")),
        {
            "Any": "Decode the bytes as strict UTF-8 yourself, and parse the text.",
            "Python": "Call `data.decode()` first; given bytes, `json.loads` guesses.",
        },
        origin="Python's json",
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
        {
            "Any": "Refuse a high surrogate unless the next escape is from DC00 to DFFF.",
            "Ruby": "Check the pairs of surrogate escapes before `JSON.parse`.",
        },
        in_parser=True,
        origin="Ruby's JSON",
    ),
]
