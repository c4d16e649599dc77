"""The five operations, put together from a model's steps."""

import json
import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from samebytes.faults.model.implementation import Model
from samebytes.faults.model.steps import (
    Chains,
    Links,
    Members,
    Number,
    Numeral,
    Order,
    Parting,
    Refused,
    refuse,
)
from samebytes.reference.chain import PREFIX, TOOL_SCHEMAS
from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED

_TOKENS = {None: "null", True: "true", False: "false"}
_CONSTANTS = ("NaN", "Infinity", "-Infinity")

DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=Number, parse_float=Number, parse_constant=Number
)


def perform(model: Model, op: str, given: Input) -> Any:
    """What an implementation with these steps answers, or REFUSED."""
    try:
        return _OPERATIONS[op](model, given)
    except (Refused, UnicodeError, json.JSONDecodeError, RecursionError):
        return REFUSED


def canonicalize(model: Model, data: bytes) -> bytes:
    text = model.decode(data).removeprefix("\ufeff")
    try:
        values = [DECODER.decode(text)]
    except json.JSONDecodeError:
        values = list(map(DECODER.decode, model.texts(model.repair(text))))
    return model.encode("\n".join([write(model, model.document(value)) for value in values]))


def write(model: Model, document: Any) -> str:
    comma, colon, indent = model.separators(None)
    escapes = _escapes(model.escape, model.lone_surrogate)

    def value(item: Any, depth: int, holder: str, order: Order | None) -> str:
        kind = type(item)
        if kind is str:
            return f'"{model.content(item).translate(escapes)}"'
        if kind is Number:
            return _number(model, item)
        if kind is not list and kind is not tuple:
            return model.token(_TOKENS[item])
        depth += 1
        if model.too_deep(depth):
            refuse()
        if kind is list:
            ends = "[]"
            parts = [value(each, depth, "array", order) for each in model.elements(item)]
        else:
            ends = "{}"
            members = _members(model, item)
            order = order or model.skips_sorting((members, holder))
            if len(members) > 1:
                members = model.reorder((order or model.sort)(members))
            parts = [
                f'"{model.name_text(name.translate(escapes))}"{colon}'
                + value(each, depth, "object", order)
                for name, each in members
            ]
        if not parts:
            return model.token(ends)
        inside = indent and "\n" + indent * depth
        return ends[0] + inside + (comma + inside).join(parts) + inside[: -len(indent)] + ends[1]

    return value(document, 0, "", None)


def _members(model: Model, members: Members) -> Members:
    if len(dict(members)) < len(members):
        members = model.repeated(members)
    return model.members(members)


class _Escapes(dict[int, str]):
    """A table for str.translate that fills itself."""

    def __init__(self, escape: Callable[[str], str], lone: Callable[[str], str]) -> None:
        self.escape, self.lone = escape, lone

    def __missing__(self, code: int) -> str:
        self[code] = (self.lone if 0xD800 <= code <= 0xDFFF else self.escape)(chr(code))
        return self[code]


_escapes = lru_cache(maxsize=128)(_Escapes)


def _number(model: Model, spelling: str) -> str:
    if spelling in _CONSTANTS:
        double = model.constant(spelling)
        if isinstance(double, str):
            return double
    elif (text := model.no_double(spelling)) is not None:
        return text
    else:
        double = model.read_number(spelling)
    if math.isinf(double):
        return model.overflow(double)

    digits, point = model.digits(abs(double))
    numeral = Numeral(digits, point, spelling)
    if model.too_large(numeral) if point > 0 else model.too_small(numeral):
        text = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{point - 1:+}"
    elif point > 0:
        text = f"{digits[:point].ljust(point, '0')}.{digits[point:]}".rstrip(".")
    else:
        text = "0." + "0" * -point + digits
    if math.copysign(1, double) < 0 and (digits != "0" or model.signed_zero(spelling)):
        text = "-" + text
    return model.number_text((spelling, text))


def text_to_hash(model: Model, data: bytes) -> bytes:
    return data if model.hashes_input(None) else model.hashed(canonicalize(model, data))


def spelled_hash(model: Model, text: bytes) -> str:
    return model.label(None) + model.hash_text(model.algorithm(text))


def fingerprint(model: Model, data: bytes) -> str:
    return spelled_hash(model, text_to_hash(model, data))


def chain(model: Model, given: Mapping[str, Any]) -> Any:
    named = [(model.lower(model.piece(f["source"])), f["content"]) for f in given["fragments"]]
    if any(model.is_reserved(name) for name, _ in named):
        refuse()
    texts = [(name, model.join(parts)) for name, parts in model.group(model.fragments(named))]
    if (tools := model.tools(given["tool_serial"])) is not None:
        texts = _put(texts, TOOL_SCHEMAS, tools)
    texts = model.arrange(texts)
    links = [(name, model.link_digest(model.link_bytes(text))) for name, text in texts]
    if model.has_prefix(links):
        links = _put(links, PREFIX, model.link_digest(model.covered((links, texts))))
    return model.chain_shape([{"name": name, "digest": digest} for name, digest in links])


def _put(links: Links, name: str, value: str) -> Links:
    """Add a link, or, as a map would, overwrite one that a reserved category made."""
    place = next((index for index, link in enumerate(links) if link[0] == name), len(links))
    return [*links[:place], (name, value), *links[place + 1 :]]


def _chains(model: Model, given: Mapping[str, Any]) -> Chains | None:
    previous = model.previous(given["previous"])
    if previous is None:
        return None
    now, before = ([(x["name"], x["digest"]) for x in c] for c in (given["current"], previous))
    return Chains(dict(model.compared(now)), dict(model.compared(before)))


def invalidation(model: Model, given: Mapping[str, Any]) -> str | None:
    if (chains := _chains(model, given)) is None:
        return None
    return model.reason(model.suspects((model.changed(chains), model.vanished(chains))))


def divergence(model: Model, given: Mapping[str, Any]) -> Any:
    if (chains := _chains(model, given)) is None or (index := model.parting(chains)) is None:
        return None
    c, p = (next(iter(list(names)[index:]), None) for names in chains)
    kind, name = model.cause(Parting(c, p, *chains))
    return model.report({"index": index, "category": name, "kind": kind})


_OPERATIONS: dict[str, Callable[[Model, Any], Any]] = {
    operation.__name__: operation
    for operation in (canonicalize, text_to_hash, fingerprint, chain, invalidation, divergence)
}
