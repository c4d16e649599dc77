"""Members in the wrong order."""

import re
import unicodedata
from functools import cmp_to_key

from samebytes.faults.entries.fault import Fault, replace
from samebytes.faults.model.steps import Members, Order, by_name, escape, same, utf8, utf16

_UNITS = "Compare the names by their UTF-16 code units, as unsigned numbers."
_NUMERIC = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*", re.ASCII)
# The order in which the Unicode root collation puts ASCII's spaces, punctuation and symbols.
_COLLATED = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0327"


def _collated(name: str) -> tuple[object, ...]:
    """Close to ICU's root order: letters first, then accents, then lower case before upper."""
    letters, accents, cases = [], [], []
    for character in unicodedata.normalize("NFKD", name):
        kind = unicodedata.category(character)
        if kind == "Mn":
            accents.append(2 + _ACCENTS.find(character))
        elif character in _COLLATED or kind not in ("Cc", "Cf"):
            for letter in character.casefold():
                if letter in _COLLATED:
                    letters.append((0, _COLLATED.index(letter)))
                else:
                    letters.append(
                        ({"Z": 0, "P": 0, "S": 1, "N": 2, "L": 3}.get(kind[0], 4), ord(letter))
                    )
                accents.append(0)
                cases.append(character.isupper())
    return letters, accents, cases


def _natural(name: str) -> list[object]:
    runs = re.split(r"([0-9]+)", name)
    return [(len(r.lstrip("0")), r.lstrip("0")) if i % 2 else utf16(r) for i, r in enumerate(runs)]


def _loosely(left: str, right: str) -> int:
    """PHP's comparison of two keys: as numbers if both look like one, else as bytes."""
    if _NUMERIC.fullmatch(left) and _NUMERIC.fullmatch(right):
        return (float(left) > float(right)) - (float(left) < float(right))
    return (left > right) - (left < right)


def _indexes_first(members: Members) -> Members:
    def index(name: str) -> int:
        limit = 2**32 - 1
        return min(int(name), limit) if re.fullmatch("0|[1-9][0-9]{0,9}", name) else limit

    return by_name(index)(members)


def _stringified_if_to_json(at: tuple[Members, str]) -> Order | None:
    """Such an object is handed whole to JSON.stringify, and so comes out in JavaScript's order."""
    return None if dict(at[0]).get("toJSON") is None else _indexes_first


ENTRIES = [
    Fault(
        "sorts-by-code-point",
        "KEY-1",
        "Keys are sorted by code point, not UTF-16 unit.",
        replace("sort", by_name(str)),
        {
            "Any": _UNITS,
            "Python": 'Sort with `key=lambda name: name.encode("utf-16-be")`.',
            "Go": "Compare `utf16.Encode([]rune(name))` with `slices.Compare`.",
            "Rust": "Compare with `a.encode_utf16().cmp(b.encode_utf16())`.",
            "Ruby": 'Use `sort_by { |name| name.encode("UTF-16BE").b }`.',
        },
        origin="Python's json",
    ),
    Fault(
        "keys-unsorted",
        "KEY-1",
        "Keys are left in the order that they came in.",
        replace("skips_sorting", lambda _: same),
        {"Any": "Sort the members of every object by name as you write it."},
        origin="https://github.com/6/openai-caching-proxy-worker/pull/1",
    ),
    Fault(
        "sorts-top-level-only",
        "KEY-3",
        "Only the outermost object's keys are sorted.",
        replace("skips_sorting", lambda at: same if at[1] else None),
        {"Any": "Sort in the function that writes an object, so that it reaches every depth."},
    ),
    Fault(
        "skips-objects-in-arrays",
        "KEY-3",
        "Objects inside arrays are not sorted.",
        replace("skips_sorting", lambda at: same if at[1] == "array" else None),
        {"Any": "Recurse into each element of an array, keeping the elements' order."},
    ),
    Fault(
        "integer-keys-first",
        "KEY-4",
        "Keys that look like integers come first, in numeric order.",
        replace("reorder", _indexes_first),
        {
            "Any": "Write the members straight from a sorted list of their names.",
            "JavaScript": "Build the text from the sorted names; an object reorders them again.",
        },
        origin="canonical-json 0.4.0",
    ),
    Fault(
        "sorts-by-locale",
        "KEY-1",
        "Keys are sorted by a locale's collation.",
        replace("sort", by_name(_collated)),
        {
            "Any": _UNITS,
            "JavaScript": "Call `sort()` with no comparator, not with `localeCompare`.",
            "C#": "Use `StringComparer.Ordinal`.",
        },
        origin="https://github.com/elizaOS/eliza/issues/23735",
    ),
    Fault(
        "sorts-ignoring-case",
        "KEY-1",
        "Keys are sorted without regard to case.",
        replace("sort", by_name(lambda name: utf16(name.lower()))),
        {
            "Any": "Compare the names as they are: `Z` comes before `a`.",
            "Swift": "Do not rely on `.sortedKeys`; compare the names' `utf16` views.",
        },
        origin="https://github.com/swiftlang/swift-corelibs-foundation/issues/4702",
    ),
    Fault(
        "sorts-by-length",
        "KEY-1",
        "Shorter keys are sorted before longer ones.",
        replace("sort", by_name(lambda name: (len(utf8(name)), name))),
        {
            "Any": _UNITS,
            "SQL": "That is the order of jsonb; canonicalize the value outside the database.",
        },
        origin="PostgreSQL's jsonb",
    ),
    Fault(
        "sorts-numbers-naturally",
        "KEY-1",
        "Runs of digits in keys are compared as numbers.",
        replace("sort", by_name(_natural)),
        {"Any": "Use a plain comparison: `a10` comes before `a2`."},
    ),
    Fault(
        "sorts-numeric-keys-by-value",
        "KEY-4",
        "Two keys that both look like numbers are compared by value, and others by code point.",
        replace("sort", by_name(cmp_to_key(_loosely))),
        {
            "Any": _UNITS,
            "PHP": "Pass `SORT_STRING` to `ksort`. Then mind `sorts-by-code-point`.",
        },
        origin="PHP's ksort",
    ),
    Fault(
        "sorts-escaped-keys",
        "KEY-2",
        "Keys are sorted after they are escaped.",
        replace("sort", by_name(lambda name: utf16("".join(map(escape, name))))),
        {"Any": "Sort the names first, and escape them afterwards."},
        origin="https://github.com/pzingg/jcs/issues/3",
    ),
    Fault(
        "sorts-quoted-keys",
        "KEY-2",
        "Keys are sorted as written, quotation marks included.",
        replace("sort", by_name(lambda name: utf16("".join(map(escape, name)) + '"'))),
        {"Any": 'Sort the names, not the finished `"name":value` texts.'},
    ),
    Fault(
        "sorts-entries-as-text",
        "KEY-1",
        "Keys are sorted with a comma after each.",
        replace("sort", by_name(lambda name: utf16(name + ","))),
        {
            "Any": "Compare the names alone.",
            "JavaScript": "Sort `Object.keys(o)`; sorting the entries compares `name,value`.",
        },
    ),
    Fault(
        "sorts-little-endian",
        "KEY-1",
        "Keys are sorted by their UTF-16 bytes, low byte first.",
        replace("sort", by_name(lambda name: name.encode("utf-16-le", "surrogatepass"))),
        {"Any": _UNITS, "Python": 'Encode the sort key as `"utf-16-be"`, not `"utf-16"`.'},
    ),
    Fault(
        "sorts-signed-bytes",
        "KEY-1",
        "Keys are compared as signed bytes, so non-ASCII comes first.",
        replace("sort", by_name(lambda name: [byte ^ 0x80 for byte in utf8(name)])),
        {"Any": _UNITS, "Java": "Use `String.compareTo`, which compares UTF-16 units."},
    ),
    Fault(
        "to-json-stops-sorting",
        "KEY-4",
        "An object with a member named toJSON is left unsorted.",
        replace("skips_sorting", _stringified_if_to_json),
        {
            "Any": "Treat `toJSON` like any other name.",
            "JavaScript": 'Treat `toJSON` as a hook only when `typeof o.toJSON === "function"`.',
        },
        origin="json-canonicalize 3.0.1",
    ),
]
