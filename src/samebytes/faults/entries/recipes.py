"""Familiar ways to write "canonical" JSON, each as the faults that it comes with."""

from collections.abc import Collection
from typing import NamedTuple

from samebytes.faults.entries.catalogue import FAULTS, Names


class Recipe(NamedTuple):
    name: str
    language: str  # as in a fault's fixes
    faults: Names


def _recipe(name: str, language: str, *faults: str) -> Recipe:
    return Recipe(name, language, frozenset(" ".join(faults).split()))


_FLOATS = """keeps-point-zero pads-exponent exponent-below-1e-4 keeps-negative-float-zero
    keeps-large-integers"""
_PYTHON = f"""{_FLOATS} exponent-from-1e16 sorts-by-code-point overflow-as-infinity accepts-nan
    last-duplicate-wins guesses-encoding"""
_ASCII = "escapes-non-ascii escapes-delete lone-surrogate-escaped"
_SPACES = "spaces-after-separators"
_JAVASCRIPT = """integer-keys-first overflow-as-null lone-surrogate-escaped last-duplicate-wins
    invalid-utf8-replaced"""
_OLPC = "sorts-by-code-point raw-control-characters raw-line-feeds-and-tabs last-duplicate-wins"
_PHP = """sorts-numeric-keys-by-value point-zero-before-exponent exponent-from-1e17
    exponent-below-1e-4 keeps-negative-float-zero keeps-signed-64-bit-integers caps-exponent
    empty-object-as-array counted-object-as-array last-duplicate-wins"""

PYTHON_DUMPS = frozenset(_PYTHON.split())  # sorted, compact, and with ensure_ascii=False

RECIPES = [
    _recipe("Python's json.dumps(sort_keys=True)", "Python", _PYTHON, _ASCII, _SPACES),
    _recipe("Python's json.dumps(sort_keys=True), compact", "Python", _PYTHON, _ASCII),
    _recipe("Python's json.dumps(sort_keys=True, ensure_ascii=False)", "Python", _PYTHON, _SPACES),
    _recipe(
        "Python's json.dumps(sort_keys=True, ensure_ascii=False), compact",
        "Python",
        _PYTHON,
    ),
    _recipe(
        "Go's encoding/json",
        "Go",
        "sorts-by-code-point escapes-html escapes-line-separators keeps-negative-zero",
        "lone-surrogate-replaced last-duplicate-wins invalid-utf8-replaced-bytewise",
        "miscounts-long-whole-part",
    ),
    _recipe(
        "JavaScript's JSON.stringify over a re-sorted object",
        "JavaScript",
        _JAVASCRIPT,
        "drops-proto",
    ),
    _recipe(
        "jq -cS",
        "jq",
        "sorts-by-code-point pads-exponent exponent-after-15-zeros exponent-below-1e-4",
        "keeps-negative-zero escapes-delete clamps-overflow nan-as-null",
        "input-ends-at-nul accepts-any-number-of-texts lone-low-surrogate-replaced",
        "last-duplicate-wins invalid-utf8-replaced-by-sequence accepts-leading-zeros",
        "accepts-plus-sign accepts-bare-point accepts-form-feed-before-numbers caps-exponent",
    ),
    _recipe(
        "Rust's serde_json",
        "Rust",
        "sorts-by-code-point keeps-point-zero exponent-from-1e16 exponent-below-1e-5",
        "keeps-negative-zero keeps-64-bit-integers reads-floats-approximately last-duplicate-wins",
    ),
    _recipe(
        "Ruby's JSON.generate over sorted keys",
        "Ruby",
        _FLOATS,
        "sorts-by-code-point point-zero-before-exponent last-duplicate-wins accepts-comments",
        "accepts-unknown-escapes exponent-from-1e15 pairs-any-escape",
        "ignores-late-digits caps-exponent",
    ),
    _recipe(
        "Python's securesystemslib",
        "Python",
        _OLPC,
        "refuses-floats keeps-large-integers guesses-encoding",
    ),
    _recipe(
        "Go's docker/go/canonical/json",
        "Go",
        _OLPC,
        "refuses-fractions writes-exact-whole-doubles overflows-signed-64-bit-integers",
        "lone-surrogate-replaced invalid-utf8-replaced-bytewise miscounts-long-whole-part",
    ),
    _recipe(
        "C#'s System.Text.Json over sorted nodes",
        "C#",
        "keeps-number-spelling escapes-non-ascii escapes-html escapes-delete upper-case-escapes",
        "escapes-quotes-and-plus refuses-depth-past-64 invalid-utf8-replaced",
    ),
    _recipe("PHP's json_encode after ksort", "PHP", _PHP, "escapes-non-ascii escapes-slash"),
    _recipe("PHP's json_encode after ksort, unescaped", "PHP", _PHP, "escapes-line-separators"),
    _recipe(
        "Perl's JSON::PP, canonical",
        "Perl",
        "sorts-by-code-point writes-15-digits pads-exponent exponent-from-1e15 exponent-below-1e-4",
        "whole-numbers-as-64-bit-integers quotes-large-numbers overflow-as-inf",
        "last-duplicate-wins guesses-encoding",
    ),
    _recipe(
        "PostgreSQL's jsonb::text",
        "SQL",
        _SPACES,
        "sorts-by-length writes-exact-decimals refuses-nul last-duplicate-wins",
    ),
]


def recipe_behind(names: Collection[str]) -> str | None:
    """The recipe that these faults point to, if they point to one tool and to no other."""
    seen = {
        name for name in names if name in FAULTS and FAULTS[name].scope not in ("hash", "chain")
    }
    # Many sound libraries sit behind a lenient parser, so a parser's faults prove little.
    telling = {name for name in seen if FAULTS[name].scope != "parser"}
    fitting = [
        recipe
        for recipe in RECIPES
        if len(telling & recipe.faults) >= max(2, 4 * len(telling - recipe.faults))
        and not all(FAULTS[name].clause.startswith("REF") for name in telling & recipe.faults)
    ]
    if not fitting:
        return None
    best = max(fitting, key=lambda recipe: (len(seen & recipe.faults), -len(recipe.faults)))
    shared = len(seen & best.faults)
    alone = all(r.language == best.language or len(seen & r.faults) < shared for r in fitting)
    return best.name if alone or shared >= 0.6 * len(best.faults) else None
