"""Numbers that are read wrongly, refused wrongly, or accepted though they are not finite."""

import math
import sys
from collections.abc import Callable
from decimal import Decimal, InvalidOperation

from samebytes.faults.entries import _floats
from samebytes.faults.entries._fixes import RFC8785_IN_PYTHON
from samebytes.faults.entries.fault import Change, Fault, replace, wrap
from samebytes.faults.model.steps import is_integer, refuse

_ROUND = "Convert every integer to a double before you write it."
_NEAREST = "Read each number as the nearest double, with a reader that heeds every digit."
_WITH_FRACTIONS = {
    "Any": "Use an RFC 8785 library; the canonical JSON of OLPC and TUF has only integers."
}
_FINITE = "Refuse any number that is not finite."


def _is_large_integer(spelling: str) -> bool:
    return is_integer(spelling) and abs(float(spelling)) >= 2**53


def _fits(spelling: str, limit: int) -> bool:
    return len(spelling) < 22 and _is_large_integer(spelling) and -(2**63) <= int(spelling) < limit


def _copies(test: Callable[[str], bool]) -> Change:
    return replace("no_double", lambda spelling: spelling if test(spelling) else None)


def _refuses(test: Callable[[str, float], bool]) -> Change:
    return wrap("read_number", lambda text, double: refuse() if test(text, double) else double)


def _underflows(spelling: str, double: float) -> bool:
    return double == 0 and bool(spelling.lower().partition("e")[0].strip("-0."))


def _as_long(spelling: str, double: float) -> float:
    """Java takes a decimal whose scale is 0, such as 12 or 1.2e1, for an integer."""
    if abs(double) < 2**63 or len(spelling) > 4000:
        return double
    try:
        number = Decimal(spelling)
    except InvalidOperation:  # the exponent is too long
        return double
    return double if number.as_tuple().exponent else float((int(number) + 2**63) % 2**64 - 2**63)


ENTRIES = [
    Fault(
        "keeps-large-integers",
        "RULE-1",
        "Integers past 2^53 keep every digit, and are not rounded to a double.",
        _copies(_is_large_integer),
        {"Any": _ROUND, "Python": RFC8785_IN_PYTHON},
        origin="Python's json",
    ),
    Fault(
        "keeps-64-bit-integers",
        "RULE-1",
        "Integers past 2^53 keep every digit if they fit in 64 bits.",
        _copies(lambda spelling: _fits(spelling, 2**64)),
        {"Any": _ROUND, "Rust": "Write every number through `as_f64()`."},
        origin="serde_json",
    ),
    Fault(
        "keeps-signed-64-bit-integers",
        "RULE-1",
        "Integers past 2^53 keep every digit if they fit in a signed 64-bit type.",
        _copies(lambda spelling: _fits(spelling, 2**63)),
        {"Any": _ROUND},
        origin="PHP's json_encode",
    ),
    Fault(
        "whole-numbers-as-64-bit-integers",
        "RULE-1",
        "Whole numbers that fit in 64 bits are written with every digit, even 9.3e18.",
        replace("no_double", _floats.perl_integer),
        {"Any": "Hold every number as a double, and pad its shortest digits with zeros."},
        origin="Perl's JSON::PP",
    ),
    Fault(
        "quotes-large-numbers",
        "NUM-1",
        "Integers of over 20 characters, and some floats past 2^53, are written as strings.",
        wrap("no_double", _floats.perl_string),
        {"Any": "Read each number as a double, and keep it apart from strings by its type."},
        origin="Perl's JSON::PP",
    ),
    Fault(
        "overflows-signed-64-bit-integers",
        "NUM-1",
        "Numbers that a signed 64-bit integer cannot hold all become -2^63.",
        wrap("read_number", lambda _, x: -(2.0**63) if 2**63 <= abs(x) < math.inf else x),
        {"Any": "Do not convert a double to an integer to write it."},
        origin="docker/go",
    ),
    Fault(
        "reads-floats-approximately",
        "NUM-1",
        "Long or extreme numbers are read as a neighbour of the nearest double.",
        replace("read_number", _floats.scaled),
        {"Any": _NEAREST, "Rust": "Turn on serde_json's `float_roundtrip` feature."},
        in_parser=True,
        origin="serde_json",
    ),
    Fault(
        "wraps-integers-to-64-bits",
        "NUM-1",
        "Whole numbers wrap around at 2^63, so 18446744073709551615 becomes -1.",
        wrap("read_number", _as_long),
        {
            "Any": _NEAREST,
            "Java": "Read numbers with `getBigDecimal()`; `getLong()` keeps only the low 64 bits.",
        },
        in_parser=True,
        origin="titanium-jcs 3.0.0-M4",
    ),
    Fault(
        "ignores-late-digits",
        "NUM-1",
        "Digits after about the 60th are ignored, so a near tie rounds the wrong way.",
        replace("read_number", _floats.early_digits),
        {
            "Any": _NEAREST,
            "Ruby": "Parse with `decimal_class: BigDecimal`, and round the exact value yourself.",
        },
        in_parser=True,
        origin="Ruby's JSON",
    ),
    Fault(
        "caps-exponent",
        "NUM-5",
        "An exponent past 19999 is read as 19999.",
        wrap("read_number", _floats.capped_exponent),
        {"Any": "Cancel the exponent against the number's zeros before you convert it."},
        in_parser=True,
        origin="jq 1.6",
    ),
    Fault(
        "miscounts-long-whole-part",
        "NUM-5",
        "Digits past the 800th before the point do not count towards a number's size.",
        wrap("read_number", _floats.short_whole_part),
        {
            "Any": _NEAREST,
            "Go": "Respell such a number as `0.DIGITSeN` before `strconv.ParseFloat` sees it.",
        },
        in_parser=True,
        origin="Go's encoding/json",
    ),
    Fault(
        "late-zeros-break-ties",
        "NUM-5",
        "Zeros past the 768th digit count as more than zero, so a tie rounds up.",
        wrap("read_number", _floats.sticky_zeros),
        {
            "Any": _NEAREST,
            "Rust": "Read the number's text with `str::parse::<f64>`, not with serde_json.",
        },
        in_parser=True,
        origin="serde_json",
    ),
    Fault(
        "widens-32-bit-floats",
        "NUM-1",
        "Fractions pass through a 32-bit float, so 0.9 becomes 0.8999999761581421.",
        wrap("read_number", lambda text, x: x if is_integer(text) else _floats.single(x)),
        {
            "Any": "Hold numbers as 64-bit doubles.",
            "Rust": "Declare the field as `f64`, not `f32`.",
        },
        origin="https://github.com/GEMISIS/leviath/pull/571",
    ),
    Fault(
        "rounds-to-32-bit-floats",
        "NUM-1",
        "Fractions keep only the precision of a 32-bit float.",
        wrap("read_number", lambda text, x: x if is_integer(text) else _floats.shortest_single(x)),
        {
            "Any": "Hold numbers as 64-bit doubles.",
            "Go": "Use `float64`, and a bit size of 64 in `strconv`.",
        },
    ),
    Fault(
        "rounds-to-6-places",
        "NUM-2",
        "Numbers are rounded to six decimal places.",
        wrap("read_number", lambda _, double: round(double, 6)),
        {"Any": "Do not round, or format to a fixed number of places."},
    ),
    Fault(
        "flushes-subnormals",
        "NUM-1",
        "Doubles below 2.2e-308 are read as zero.",
        wrap("read_number", lambda _, x: x * 0 if abs(x) < sys.float_info.min else x),
        {"Any": "Keep subnormal doubles, even where reading one reports a range error."},
    ),
    Fault(
        "refuses-large-integers",
        "RULE-1",
        "Integers past 2^53 - 1 are refused.",
        _refuses(lambda spelling, _: _is_large_integer(spelling)),
        {"Any": _ROUND, "Python": RFC8785_IN_PYTHON},
        origin="rfc8785 0.1.4",
    ),
    Fault(
        "refuses-integers-past-64-bits",
        "RULE-1",
        "Integers that do not fit in 64 bits are refused.",
        _refuses(lambda text, x: _is_large_integer(text) and not _fits(text, 2**64)),
        {"Any": "Read every number as a double."},
    ),
    Fault(
        "refuses-floats",
        "NUM-1",
        "A number with a point or an exponent is refused, even 2.0.",
        _refuses(lambda spelling, _: not is_integer(spelling)),
        _WITH_FRACTIONS,
        origin="securesystemslib",
    ),
    Fault(
        "refuses-fractions",
        "NUM-1",
        "A number that is not whole is refused.",
        _refuses(lambda _, double: math.isfinite(double) and not double.is_integer()),
        _WITH_FRACTIONS,
        origin="docker/go",
    ),
    Fault(
        "refuses-underflow",
        "RULE-2",
        "A number too small for a double is refused, not read as zero.",
        _refuses(_underflows),
        {"Any": "Ignore the range error when the result is zero."},
    ),
    Fault(
        "refuses-negative-zero",
        "NUM-4",
        "Negative zero is refused.",
        _refuses(lambda spelling, double: double == 0 and spelling[0] == "-"),
        {"Any": "Write `0`; this spec does not follow erratum 7920."},
    ),
    Fault(
        "overflow-as-infinity",
        "REF-2",
        "A number past the largest double is written as Infinity, not refused.",
        replace("overflow", lambda double: "Infinity" if double > 0 else "-Infinity"),
        {"Any": _FINITE, "Python": "Pass `allow_nan=False`."},
        origin="Python's json",
    ),
    Fault(
        "overflow-as-inf",
        "REF-2",
        "A number past the largest double is written as Inf, not refused.",
        replace("overflow", lambda double: "Inf" if double > 0 else "-Inf"),
        {"Any": _FINITE},
        origin="Perl's JSON::PP",
    ),
    Fault(
        "overflow-as-null",
        "REF-2",
        "A number past the largest double is written as null, not refused.",
        replace("overflow", lambda _: "null"),
        {"Any": _FINITE, "JavaScript": "Throw unless `Number.isFinite(n)`."},
        origin="JavaScript's JSON",
    ),
    Fault(
        "clamps-overflow",
        "REF-2",
        "A number past the largest double is clamped to it, not refused.",
        replace("overflow", lambda double: "-" * (double < 0) + repr(sys.float_info.max)),
        {"Any": _FINITE},
        origin="jq 1.6",
    ),
    Fault(
        "accepts-nan",
        "REF-2",
        "NaN and Infinity are accepted and written back.",
        replace("constant", str),
        {"Any": _FINITE, "Python": "Pass `allow_nan=False`."},
        origin="Python's json",
    ),
    Fault(
        "nan-as-null",
        "REF-2",
        "NaN is accepted and written as null.",
        replace("constant", lambda word: "null" if word == "NaN" else float(word)),
        {"Any": _FINITE, "JavaScript": "Throw unless `Number.isFinite(n)`."},
        origin="jq 1.6",
    ),
]
