"""From a fragment's source to its category."""

import re
import unicodedata

from samebytes.faults.entries.fault import Fault, replace, wrap

_EACH = "Lower-case each code point by itself, with the full Unicode mapping."
_LAST = {"Any": "Split at `::` from the left, and take the last piece that is not empty."}


def _lower_each(piece: str, table: dict[str, str]) -> str:
    return "".join(table.get(character, character.lower()) for character in piece)


ENTRIES = [
    Fault(
        "category-keeps-empty-piece",
        "CHAIN-1",
        "A source that ends in :: gets the empty category.",
        replace("piece", lambda source: source.split("::")[-1]),
        _LAST,
    ),
    Fault(
        "category-split-from-right",
        "CHAIN-1",
        "The source is split from the right, so a:::b gives b.",
        replace("piece", lambda source: next((p for p in source.rsplit("::")[::-1] if p), "")),
        _LAST,
    ),
    Fault(
        "category-after-last-separator",
        "CHAIN-1",
        "The category is whatever follows the last ::, even nothing.",
        replace("piece", lambda source: source.rpartition("::")[2]),
        _LAST,
    ),
    Fault(
        "category-split-at-colon",
        "CHAIN-1",
        "A single colon splits the source too.",
        replace("piece", lambda source: source.rstrip(":").rpartition(":")[2]),
        _LAST,
    ),
    Fault(
        "category-is-first-piece",
        "CHAIN-1",
        "The category is the first piece of the source, not the last.",
        replace("piece", lambda source: source.split("::")[0]),
        _LAST,
    ),
    Fault(
        "category-is-whole-source",
        "CHAIN-1",
        "The category is the whole source.",
        replace("piece", str),
        _LAST,
    ),
    Fault(
        "category-trimmed",
        "CHAIN-1",
        "White space is trimmed from a category.",
        wrap("piece", lambda _, piece: piece.strip()),
        {"Any": "Trim nothing."},
    ),
    Fault(
        "category-final-sigma",
        "CHAIN-2",
        "A capital sigma at the end of a word becomes a final sigma.",
        replace("lower", str.lower),
        {
            "Any": _EACH,
            "Python": 'Use `"".join(c.lower() for c in piece)`.',
            "JavaScript": 'Use `[...piece].map((c) => c.toLowerCase()).join("")`.',
        },
        origin="Python's str.lower",
    ),
    Fault(
        "category-simple-lower-case",
        "CHAIN-2",
        "U+0130 is lower-cased to a plain i, without U+0307.",
        replace("lower", lambda piece: _lower_each(piece, {"\u0130": "i"})),
        {"Any": _EACH, "Go": "Replace U+0130 with `i\\u0307` before `strings.ToLower`."},
        origin="Go's strings.ToLower",
    ),
    Fault(
        "category-ascii-lower-case",
        "CHAIN-2",
        "Only the ASCII letters of a category are lower-cased.",
        replace("lower", lambda piece: re.sub("[A-Z]+", lambda run: run[0].lower(), piece)),
        {"Any": _EACH},
    ),
    Fault(
        "category-lower-cased-by-unit",
        "CHAIN-2",
        "Letters above U+FFFF in a category are not lower-cased.",
        replace("lower", lambda piece: "".join(c if c > "\uffff" else c.lower() for c in piece)),
        {"Any": "Walk the category by code point, not by UTF-16 unit."},
    ),
    Fault(
        "category-turkish-lower-case",
        "CHAIN-2",
        "A category is lower-cased by Turkish rules, so I loses its dot.",
        replace("lower", lambda piece: _lower_each(piece, {"I": "\u0131", "\u0130": "i"})),
        {
            "Any": "Lower-case each code point by itself, without regard to the locale.",
            "Java": "Pass `Locale.ROOT` to `toLowerCase`, on one code point at a time.",
        },
    ),
    Fault(
        "category-case-folded",
        "CHAIN-2",
        "A category is case-folded, not lower-cased.",
        replace("lower", str.casefold),
        {"Any": _EACH},
    ),
    Fault(
        "category-keeps-case",
        "CHAIN-2",
        "A category is not lower-cased.",
        replace("lower", str),
        {"Any": _EACH},
    ),
    Fault(
        "category-normalised",
        "CHAIN-2",
        "A category is normalised to NFC.",
        wrap("lower", lambda _, name: unicodedata.normalize("NFC", name)),
        {"Any": "Normalise nothing."},
    ),
]
