"""What the model's steps pass to one another, and the right way to take the longer steps."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any, NamedTuple, NoReturn, TypeVar

T = TypeVar("T")

# A JSON object is a tuple of pairs, since it may repeat a name. An array is a list.
Members = tuple[tuple[str, Any], ...]
Order = Callable[[Members], Members]
Step = Callable[[Any], Any]
Digits = tuple[str, int]  # NUM-3's d and n
Links = list[tuple[str, str]]
Groups = list[tuple[str, list[str]]]


class Number(str):
    """A JSON number, as the input spells it."""


class Numeral(NamedTuple):
    digits: str
    point: int
    spelling: str


class Chains(NamedTuple):
    now: dict[str, str]
    before: dict[str, str]


class Parting(NamedTuple):
    c: str | None
    p: str | None
    now: dict[str, str]
    before: dict[str, str]


class Refused(Exception):
    """The modelled implementation refuses its input."""


def refuse(_: object = None) -> NoReturn:
    raise Refused


def same(value: T) -> T:
    return value


def utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def utf16(text: str) -> bytes:
    return text.encode("utf-16-be", "surrogatepass")


def by_name(key: Callable[[str], Any]) -> Callable[[Members], Members]:
    return lambda members: tuple(sorted(members, key=lambda member: key(member[0])))


sort = by_name(utf16)


def is_integer(spelling: str) -> bool:
    """Whether a parser with two number types would read this as an integer."""
    return spelling.removeprefix("-").isdigit()


def digits_of(text: str) -> Digits:
    """The significant digits of an unsigned decimal, and the place of its point."""
    mantissa, _, exponent = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    if not digits:
        return "0", 1
    return digits.rstrip("0"), len(digits) - len(fraction) + int(exponent or 0)


def shortest(magnitude: float) -> Digits:
    return digits_of(repr(magnitude))


_SHORT_ESCAPES = dict(zip('"\\\b\t\n\f\r', '"\\btnfr', strict=True))


def escape(character: str) -> str:
    if character in _SHORT_ESCAPES:
        return "\\" + _SHORT_ESCAPES[character]
    return hex_escape(character) if character < " " else character


def hex_escape(character: str) -> str:
    return "\\u" + utf16(character).hex(" ", 2).replace(" ", "\\u")


def last_piece(source: str) -> str:
    return next((piece for piece in reversed(source.split("::")) if piece), "")


def group(fragments: Links) -> Groups:
    contents: dict[str, list[str]] = {}
    for name, content in fragments:
        contents.setdefault(name, []).append(content)
    return list(contents.items())


def covered(links: tuple[Links, Links]) -> bytes:
    return "".join(digest for _, digest in links[0]).encode()


def changed(chains: Chains) -> list[str]:
    return [name for name, digest in chains.now.items() if digest != chains.before.get(name)]


def vanished(chains: Chains) -> list[str]:
    return [name for name in chains.before if name not in chains.now]


def differences(now: Any, before: Any) -> list[int]:
    return [index for index, (c, p) in enumerate(zip_longest(now, before)) if c != p]


def parting(chains: Chains) -> int | None:
    return next(iter(differences(chains.now.values(), chains.before.values())), None)


def cause(at: Parting) -> tuple[str, str]:
    c, p, now, before = at
    if c is not None and c == p:
        return "changed", c
    if p is not None and p not in now:
        return "removed", p
    if c is not None and c not in before:
        return "added", c
    if c is None:
        return "removed", vanished(Chains(now, before))[0]
    if p is None:
        return "added", vanished(Chains(before, now))[0]
    return "moved", c
