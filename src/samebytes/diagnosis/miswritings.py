"""Other ways to write one number or one string. Each has a label, so that like can go with like.

These are guesses for a hash to prove, and explain nothing. So they cost nothing to add.
"""

import html
import json
import math
import re
import struct
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from urllib.parse import quote, unquote

from samebytes._fast import canonicalize
from samebytes.faults.model.steps import digits_of, escape, hex_escape, utf8

Guess = tuple[str, str]  # a label, and a text

OTHER_VALUES = ["null", "true", "false", "0", "1", '""', "[]", "{}", "undefined", "None", "nil"]
MASKS = ["[REDACTED]", "REDACTED", "<redacted>", "[redacted]", "[FILTERED]", "***", "****", "..."]
_CUT_MARKS = ("", "...", "\u2026", "[truncated]", "...[truncated]", "... [truncated]")


def _single(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def _wrapped(number: float, bits: int) -> int:
    return int((int(number) + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1))


_VALUES: list[tuple[str, Callable[[float], float]]] = [
    ("widened", _single),
    ("whole", math.trunc),
    ("whole", math.floor),
    ("whole", math.ceil),
    ("sign", abs),
    ("neighbour", lambda number: math.nextafter(number, math.inf)),
    ("neighbour", lambda number: math.nextafter(number, -math.inf)),
    ("wrapped", lambda number: _wrapped(number, 32)),
    ("wrapped", lambda number: _wrapped(number, 64)),
    ("clamped", lambda number: max(-(2**31), min(number, 2**31 - 1))),
    ("clamped", lambda number: max(-(2**63), min(number, 2**63 - 1))),
    ("clamped", lambda number: max(1 - 2**53, min(number, 2**53 - 1))),
]


def numbers(token: str) -> Iterator[Guess]:
    number = float(token)
    yield from (("as spelled", text) for text in (token, token.lower(), f'"{token}"'))
    if not math.isfinite(number):
        words = ("Infinity", "-Infinity", "NaN", "inf", "-inf", "nan", "+Inf", "-Inf", "INF")
        largest = ("1.7976931348623157e+308", "-1.7976931348623157e+308")
        yield from (("not finite", t) for word in words + largest for t in (word, f'"{word}"'))
        return
    yield from (("notation", text) for text in _notations(repr(number)))
    yield "quoted", f'"{canonicalize(number).decode()}"'
    values = []
    for label, change in _VALUES:
        with suppress(OverflowError):
            values.append((label, repr(change(number))))
    for digits in range(21):
        values += [("rounded", f"{number:.{digits}e}"), ("rounded", f"{number:.{digits}f}")]
    if len(token) < 400:
        values += [("exact", token.lower()), ("exact", f"{Decimal(number):e}")]
        with suppress(ValueError):  # as an integer, before any rounding
            values += [("wrapped", str(_wrapped(int(token), bits))) for bits in (32, 64)]
    values = [(label, text) for label, text in values if math.isfinite(float(text))]
    yield from ((label, canonicalize(float(text)).decode()) for label, text in values)
    for label, text in values:
        yield from ((label, other) for other in (text, *_notations(text)))


def _notations(decimal: str) -> Iterator[str]:
    sign = "-" * decimal.startswith("-")
    digits, point = digits_of(decimal.lstrip("-"))
    if abs(point) < 400:
        whole = digits[:point].ljust(point, "0") if point > 0 else "0"
        fraction = digits[point:] if point > 0 else "0" * -point + digits
        yield from (f"{sign}{whole}.{fraction}".rstrip("."), f"{sign}{whole}.{fraction or 0}")
    mantissas = {f"{digits[0]}.{digits[1:]}".rstrip("."), f"{digits[0]}.{digits[1:] or 0}"}
    powers = {format(point - 1, form) for form in ("", "+", "+03", "+04")}
    yield from (f"{sign}{m}{e}{p}" for m in sorted(mantissas) for e in "eE" for p in sorted(powers))
    yield f"{sign}{digits}e{point - len(digits)}"


_CONTENTS: list[tuple[str, Callable[[str], str]]] = [
    ("case", str.lower),
    ("case", str.upper),
    ("case", str.casefold),
    ("case", str.capitalize),
    ("case", lambda text: re.sub("_(.)", lambda found: found[1].upper(), text)),
    ("case", lambda text: re.sub("(?<=.)([A-Z])", r"_\1", text).lower()),
    ("white space", str.strip),
    ("white space", str.rstrip),
    ("white space", str.lstrip),
    ("white space", lambda text: re.sub(r"\s+", " ", text)),
    ("white space", lambda text: re.sub(r"\s", "", text)),
    ("white space", lambda text: text.expandtabs(4)),
    ("line ends", lambda text: re.sub(r"\r\n?", "\n", text)),
    ("line ends", lambda text: text.replace("\n", "\r\n")),
    ("normalised", lambda text: unicodedata.normalize("NFC", text)),
    ("normalised", lambda text: unicodedata.normalize("NFD", text)),
    ("normalised", lambda text: unicodedata.normalize("NFKC", text)),
    ("normalised", lambda text: unicodedata.normalize("NFKD", text)),
    ("encoding", lambda text: utf8(text).decode("latin-1")),
    ("encoding", lambda text: utf8(text).decode("cp1252", "replace")),
    ("encoding", lambda text: utf8(text).decode("ascii", "replace")),
    ("markup", html.escape),
    ("markup", html.unescape),
    ("percent", unquote),
    ("escaped twice", lambda text: json.dumps(text, ensure_ascii=False)[1:-1]),
]
_ESCAPES: list[tuple[str, Callable[[str], str]]] = [
    ("escaped", hex_escape),
    ("escaped", lambda character: hex_escape(character).upper().replace("\\U", "\\u")),
    ("escaped", lambda character: "\\" + character),
    ("escaped", lambda character: "\\" + hex_escape(character)),
    ("escaped", lambda character: f"\\u{ord(character):04x}"),
    ("escaped", lambda character: f"\\u{ord(character):04d}"),
    ("escaped", lambda character: f"\\u{ord(character):x}"),
    ("escaped", lambda character: f"\\u{{{ord(character):x}}}"),
    ("escaped", lambda character: f"\\U{ord(character):08x}"),
    ("escaped", lambda character: f"\\x{ord(character):02x}"),
    ("escaped", lambda character: "".join(f"\\u{byte:04x}" for byte in utf8(character))),
    ("escaped", lambda character: f"&#{ord(character)};"),
    ("escaped", lambda character: quote(utf8(character), safe="")),
    ("raw", str),
    ("lost", lambda _: ""),
    ("lost", lambda character: chr(ord(character) & 0xFFFF)),
    ("lost", lambda character: chr(ord(character) & 0xFF)),
]
_REPLACEMENTS = ["?", "??", " ", "\\n", "\\ufffd", *("\ufffd" * size for size in (1, 2, 3, 4))]


def written(text: str) -> str:
    """As the spec writes a string, were a lone surrogate allowed."""
    return json.dumps(text, ensure_ascii=False)


def strings(token: str) -> Iterator[Guess]:
    text = json.loads(token, strict=False)
    yield from (("as spelled", token), ("unquoted", written(text)[1:-1]))
    yield from ((label, written(change(text))) for label, change in _CONTENTS)
    yield from (("masked", written(mask)) for mask in MASKS)
    with suppress(ValueError, RecursionError):
        inner = canonicalize(json.loads(text)).decode()
        yield from (("parsed", inner), ("parsed", written(inner)))
    # Shrinking leaves a string just past the limit at which it is cut.
    for size in range(len(text) - 1, max(len(text) - 20, -1), -1):
        yield from (("cut", written(text[:size] + mark)) for mark in _CUT_MARKS)
    whole = written(text)[1:-1]
    yield from (("cut", f'"{whole[:-lost]}"') for lost in range(1, 7))
    for character in sorted(set(text), reverse=True)[:8]:
        forms = [(label, change(character)) for label, change in _ESCAPES]
        for label, form in [*forms, *(("replaced", other) for other in _REPLACEMENTS)]:
            yield label, f'"{whole.replace(escape(character), form)}"'
