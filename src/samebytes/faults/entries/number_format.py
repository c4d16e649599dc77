"""The right double, written the wrong way."""

import re
from functools import partial

from samebytes.faults.entries import _floats
from samebytes.faults.entries._fixes import RFC8785_IN_PYTHON
from samebytes.faults.entries.fault import Change, Fault, replace, wrap
from samebytes.faults.model.steps import Numeral, is_integer

_LIBRARY = "Write numbers with an RFC 8785 library, or follow the table in NUM-3."
_IN_FULL = "Write every number below 1e21 in full."
_SMALL_IN_FULL = "Write numbers down to 0.000001 in full."
_FEWEST = "Write the fewest digits that read back as the same double."
_SHORTEST = {
    "Any": "Start from the runtime's shortest round-trip digits, not from a fixed precision."
}


def _rewrites(pattern: str, replacement: str) -> Change:
    compiled = re.compile(pattern)
    return wrap("number_text", lambda _, text: compiled.sub(replacement, text))


def _keep_point_zero(texts: tuple[str, str], text: str) -> str:
    is_float = not is_integer(texts[0]) or text == "-0"  # no integer type holds -0
    return text + ".0" if is_float and is_integer(text) else text


def _from_1e15(numeral: Numeral) -> bool:
    # Just above 1e15, integers and Ruby's fractions are still written in full.
    spared = is_integer(numeral.spelling) or len(numeral.digits) > 16
    return numeral.point > (16 if spared else 15)


ENTRIES = [
    Fault(
        "keeps-point-zero",
        "NUM-3",
        "A whole number written as a float keeps its .0, as in 2.0 for 2.",
        wrap("number_text", _keep_point_zero),
        {
            "Any": "Write a whole number with no fraction, however it was spelled.",
            "Python": RFC8785_IN_PYTHON,
            "Ruby": "Format floats yourself; `Float#to_s` always writes a fraction.",
            "Rust": "Use `serde_json_canonicalizer`, or format doubles with `ryu-js`.",
            "Java": "Use an RFC 8785 library, not `Double.toString`.",
        },
        origin="Python's json",
    ),
    Fault(
        "adds-point-zero",
        "NUM-3",
        "Every whole number gains a .0, as in 2.0 for an input of 2.",
        _rewrites(r"^-?\d+$", r"\g<0>.0"),
        {
            "Any": _LIBRARY,
            "Java": "Gson reads every number as a `Double`; do not print it with `toString`.",
        },
        origin="Java 17's Double.toString",
    ),
    Fault(
        "pads-exponent",
        "NUM-3",
        "An exponent is padded to two digits, as in 1e-07.",
        _rewrites(r"(e[+-])(\d)$", r"\g<1>0\2"),
        {"Any": "Strip the exponent's leading zero.", "Python": RFC8785_IN_PYTHON},
        origin="Python's json",
    ),
    Fault(
        "point-zero-before-exponent",
        "NUM-3",
        "A lone digit before an exponent gains a .0, as in 1.0e+21.",
        _rewrites(r"^(-?\d)e", r"\1.0e"),
        {"Any": "Write a point only when more digits follow."},
        origin="Ruby's JSON",
    ),
    Fault(
        "exponent-without-plus",
        "NUM-3",
        "A positive exponent has no plus sign, as in 1e21.",
        _rewrites(r"e\+", "e"),
        {
            "Any": "Always write the exponent's sign.",
            "Rust": "Format doubles with `ryu-js`, not `ryu`.",
        },
        origin="Java 17's Double.toString",
    ),
    Fault(
        "upper-case-exponent",
        "NUM-3",
        "The exponent is marked with a capital E.",
        _rewrites("e", "E"),
        {"Any": "Write a lower-case `e`."},
        origin="Java 17's Double.toString",
    ),
    Fault(
        "exponent-from-1e16",
        "NUM-3",
        "Exponent form starts at 1e16, not at 1e21.",
        replace("too_large", lambda numeral: numeral.point > 16),
        {"Any": _IN_FULL, "Python": RFC8785_IN_PYTHON},
        origin="Python's json",
    ),
    Fault(
        "exponent-from-1e17",
        "NUM-3",
        "Exponent form starts at 1e17, not at 1e21.",
        replace("too_large", lambda numeral: numeral.point > 17),
        {"Any": _IN_FULL},
        origin="PHP's json_encode",
    ),
    Fault(
        "exponent-from-1e15",
        "NUM-3",
        "Exponent form starts at 1e15, not at 1e21.",
        replace("too_large", _from_1e15),
        {"Any": _IN_FULL},
        origin="Ruby's JSON",
    ),
    Fault(
        "exponent-from-1e7",
        "NUM-3",
        "Exponent form starts at 1e7 for floats, not at 1e21.",
        replace("too_large", lambda n: n.point > (21 if is_integer(n.spelling) else 7)),
        {"Any": _IN_FULL, "Java": "Use an RFC 8785 library, not `Double.toString`."},
        origin="Java 17's Double.toString",
    ),
    Fault(
        "exponent-from-1e6",
        "NUM-3",
        "Exponent form starts at 1e6, not at 1e21.",
        replace("too_large", lambda numeral: numeral.point > 6),
        {
            "Any": _IN_FULL,
            "Go": "Choose between the formats `'f'` and `'e'` yourself; `'g'` switches early.",
        },
        origin="Go's strconv",
    ),
    Fault(
        "exponent-after-15-zeros",
        "NUM-3",
        "Exponent form starts where over 15 zeros would end a number, not at 1e21.",
        replace("too_large", lambda numeral: numeral.point > len(numeral.digits) + 15),
        {"Any": _IN_FULL, "jq": "No option changes this; canonicalize with an RFC 8785 library."},
        origin="jq 1.6",
    ),
    Fault(
        "no-exponent-when-large",
        "NUM-3",
        "Numbers from 1e21 up are written in full.",
        replace("too_large", lambda _: False),
        {
            "Any": "Use exponent form from 1e21 up.",
            "Rust": "Format doubles with `ryu-js`, not `Display`.",
        },
    ),
    Fault(
        "exponent-below-1e-4",
        "NUM-3",
        "Exponent form starts below 0.0001, not below 0.000001.",
        replace("too_small", lambda numeral: numeral.point <= -4),
        {"Any": _SMALL_IN_FULL, "Python": RFC8785_IN_PYTHON},
        origin="Python's json",
    ),
    Fault(
        "exponent-below-1e-5",
        "NUM-3",
        "Exponent form starts below 0.00001, not below 0.000001.",
        replace("too_small", lambda numeral: numeral.point <= -5),
        {
            "Any": _SMALL_IN_FULL,
            "Rust": "Use `serde_json_canonicalizer`, or format doubles with `ryu-js`.",
        },
        origin="serde_json",
    ),
    Fault(
        "exponent-below-1e-3",
        "NUM-3",
        "Exponent form starts below 0.001, not below 0.000001.",
        replace("too_small", lambda numeral: numeral.point <= -3),
        {"Any": _SMALL_IN_FULL, "Java": "Use an RFC 8785 library, not `Double.toString`."},
        origin="Java 17's Double.toString",
    ),
    Fault(
        "no-exponent-when-small",
        "NUM-3",
        "Numbers below 0.000001 are written in full, with a run of zeros.",
        replace("too_small", lambda _: False),
        {"Any": "Use exponent form below 0.000001."},
    ),
    Fault(
        "keeps-negative-zero",
        "NUM-4",
        "Negative zero keeps its sign.",
        replace("signed_zero", lambda _: True),
        {"Any": "Write `0` for any number that equals zero."},
        origin="Go's encoding/json",
    ),
    Fault(
        "keeps-negative-float-zero",
        "NUM-4",
        "Negative zero keeps its sign when it is written as a float.",
        replace("signed_zero", lambda spelling: not is_integer(spelling)),
        {"Any": "Write `0` for any number that equals zero."},
        origin="Python's json",
    ),
    Fault(
        "writes-17-digits",
        "NUM-2",
        "Doubles are written with 17 digits, as in 0.69999999999999996 for 0.7.",
        replace("digits", partial(_floats.significant, 17)),
        _SHORTEST,
    ),
    Fault(
        "writes-16-digits",
        "NUM-2",
        "Doubles are rounded to 16 digits.",
        replace("digits", partial(_floats.significant, 16)),
        _SHORTEST,
    ),
    Fault(
        "writes-15-digits",
        "NUM-2",
        "Doubles are rounded to 15 digits.",
        replace("digits", partial(_floats.significant, 15)),
        {
            **_SHORTEST,
            "Perl": (
                "Try `%.0e` to `%.16e`, each also with its last digit raised by one,"
                " until the text reads back as the same double."
            ),
        },
        origin="Perl's JSON::PP",
    ),
    Fault(
        "writes-15-or-17-digits",
        "NUM-2",
        "Doubles that 15 digits cannot identify get 17, though 16 may do.",
        replace("digits", partial(_floats.first_exact, (15, 17))),
        _SHORTEST,
    ),
    Fault(
        "writes-old-java-digits",
        "NUM-2",
        "Some doubles get more digits than they need, as from Java before 19.",
        replace("digits", _floats.old_java),
        {
            "Any": _FEWEST,
            "Java": "Take the digits from Ryu, or from Java 19 or later with 5e-324 mended.",
        },
        origin="Java 17's Double.toString",
    ),
    Fault(
        "writes-at-least-two-digits",
        "NUM-2",
        "The smallest doubles get two digits where one would do, as in 4.9e-324 for 5e-324.",
        wrap("digits", lambda x, usual: _floats.significant(2, x) if len(usual[0]) == 1 else usual),
        {
            "Any": _FEWEST,
            "Java": "Where `Double.toString` gives two digits, see whether one reads back too.",
        },
        origin="titanium-jcs 3.0.0-M4",
    ),
    Fault(
        "overestimates-subnormal-exponent",
        "NUM-2",
        "A few subnormals are refused or, like 1e-320, get a run of zeros and a larger exponent.",
        wrap("digits", _floats.overestimated),
        {"Any": _FEWEST, "Java": "Take the digits from Ryu, not from the `NumberDToA` class."},
        searched=False,
        origin="java-json-canonicalization 1.1",  # only the two numbers that were seen are modelled
    ),
    Fault(
        "writes-exact-whole-doubles",
        "NUM-2",
        "A large whole double is written with all its digits, not the fewest and zeros.",
        wrap("digits", lambda x, usual: _floats.significant(21, x) if 2**53 < x < 1e21 else usual),
        {"Any": "Do not convert a whole double to an integer; pad its shortest digits with zeros."},
        origin="docker/go",
    ),
    Fault(
        "formats-with-decimal-pattern",
        "NUM-2",
        "Numbers get at most seven decimal places, and only one digit if negative or extreme.",
        replace("no_double", _floats.decimal_pattern),
        {
            "Any": _LIBRARY,
            "Java": "Write the double as ECMAScript does; no `DecimalFormat` pattern can.",
        },
        origin="titanium-jcs 1.1.1",
    ),
    Fault(
        "writes-exact-decimals",
        "NUM-1",
        "Numbers keep every digit and trailing zero, and are written with no exponent.",
        replace("no_double", _floats.exact_decimal),
        {
            "Any": "Read each number as a double, and write that.",
            "SQL": "Do not hash the text of a jsonb value, whose numbers are exact decimals.",
        },
        origin="PostgreSQL's jsonb",
    ),
    Fault(
        "keeps-number-spelling",
        "NUM-1",
        "Numbers are copied as they were spelled.",
        replace("no_double", str),
        {
            "Any": "Read each number as a double, and write that.",
            "Go": "Do not write a `json.Number` back as it is.",
        },
        origin="System.Text.Json",
    ),
]
