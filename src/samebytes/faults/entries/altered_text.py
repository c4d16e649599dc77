"""Strings and names whose content is altered."""

import unicodedata
from collections.abc import Callable

from samebytes.faults.entries.fault import Change, Fault, wrap
from samebytes.faults.model.implementation import Model
from samebytes.faults.model.perform import perform
from samebytes.faults.model.steps import Members, utf8

_AS_IT_IS = {"Any": "Write each string as it is."}


def _alters(function: Callable[[str], str]) -> Change:
    return wrap("content", lambda _, text: function(text))


def _renames(function: Callable[[str], str]) -> Change:
    def rename(_: Members, members: Members) -> Members:
        return tuple({function(name): value for name, value in members}.items())

    return wrap("members", rename)


def _canonical_inside(text: str) -> str:
    if not text.startswith(("{", "[")):
        return text
    inside = perform(Model(), "canonicalize", utf8(text))
    return inside.decode() if isinstance(inside, bytes) else text


ENTRIES = [
    Fault(
        "normalises-nfc",
        "STR-4",
        "Strings are normalised to NFC.",
        _alters(lambda text: unicodedata.normalize("NFC", text)),
        _AS_IT_IS,
        origin="https://github.com/agentrust-io/agent-manifest/pull/404",
    ),
    Fault(
        "normalises-nfd",
        "STR-4",
        "Strings are normalised to NFD.",
        _alters(lambda text: unicodedata.normalize("NFD", text)),
        _AS_IT_IS,
    ),
    Fault(
        "normalises-nfkc",
        "STR-4",
        "Strings are normalised to NFKC.",
        _alters(lambda text: unicodedata.normalize("NFKC", text)),
        _AS_IT_IS,
    ),
    Fault(
        "normalises-names",
        "KEY-4",
        "Names are normalised to NFC.",
        _renames(lambda name: unicodedata.normalize("NFC", name)),
        {"Any": "Write each name as it is."},
    ),
    Fault(
        "trims-strings",
        "STR-4",
        "White space is trimmed from the ends of strings.",
        _alters(str.strip),
        _AS_IT_IS,
    ),
    Fault(
        "normalises-line-ends",
        "STR-4",
        "CRLF in a string becomes LF.",
        _alters(lambda text: text.replace("\r\n", "\n")),
        _AS_IT_IS,
    ),
    Fault(
        "cuts-strings-at-nul",
        "STR-4",
        "A string ends at its first U+0000.",
        _alters(lambda text: text.partition("\0")[0]),
        {"Any": "Carry each string's length with it."},
    ),
    Fault(
        "canonicalizes-inside-strings",
        "STR-4",
        "JSON inside a string is canonicalized too.",
        _alters(_canonical_inside),
        {"Any": "Treat a tool call's `arguments` as the string that it is."},
    ),
]
