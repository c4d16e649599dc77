"""The five operations of samebytes. Ids such as REF-1 name its clauses."""

import hashlib
import json
from collections.abc import Iterable
from itertools import zip_longest
from typing import Literal, TypedDict

import rfc8785

_PREFIX = "prefix"
_TOOLS = "tool_schemas"


class Refusal(ValueError):
    """The input is invalid. The message never quotes it, so it is safe to log."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code  # the spec's name for the reason, such as "lone-surrogate"

    def __str__(self) -> str:
        return str(self.args[1])


class Fragment(TypedDict):
    source: str
    content: str


class Link(TypedDict):
    name: str
    digest: str


class Divergence(TypedDict):
    index: int
    category: str
    kind: Literal["changed", "removed", "added", "moved"]


def canonicalize(text: bytes | str) -> bytes:
    """The RFC 8785 bytes of one JSON text."""
    data = _utf8(text) if isinstance(text, str) else text
    try:
        value = json.loads(
            data.decode("utf-8-sig"),  # REF-5: given bytes, json would accept UTF-16 too.
            parse_int=float,  # RULE-1: rfc8785 refuses a large int, but not its nearest double.
            object_pairs_hook=_object,
        )
        return rfc8785.dumps(value)
    except UnicodeDecodeError:
        raise Refusal("invalid-json", "the text is not UTF-8") from None
    except json.JSONDecodeError as error:  # REF-4
        raise Refusal("invalid-json", f"the text is not JSON: {error}") from None
    except rfc8785.FloatDomainError:  # REF-2
        raise Refusal("non-finite-number", "a number is not finite") from None
    except (rfc8785.CanonicalizationError, UnicodeEncodeError):  # REF-1, in a value or a name
        raise Refusal("lone-surrogate", "a string has a lone surrogate") from None
    except RecursionError:  # RULE-4
        raise Refusal("too-deep", "nesting is too deep") from None


def fingerprint(text: bytes | str) -> str:
    """`sha256:` and the digest of the canonical bytes (FP-1)."""
    return f"sha256:{hashlib.sha256(canonicalize(text)).hexdigest()}"


def chain(fragments: Iterable[Fragment], tool_serial: str | None = None) -> list[Link]:
    """A link for each category of the prompt, one for the tools, and one over them all."""
    contents: dict[str, list[str]] = {}  # CHAIN-3
    for fragment in fragments:
        contents.setdefault(_category(fragment["source"]), []).append(fragment["content"])
    links = [_link(name, "\n\n".join(texts)) for name, texts in contents.items()]  # CHAIN-4
    if tool_serial is not None:  # CHAIN-5
        links.append(_link(_TOOLS, tool_serial))
    if links:  # CHAIN-6
        links.append(_link(_PREFIX, "".join(link["digest"] for link in links)))
    return links


def invalidation(current: Iterable[Link], previous: Iterable[Link] | None) -> str | None:
    """The name of a link that differs, comparing by name. The empty string is a name."""
    if previous is None:  # INV-1
        return None
    now, before = _digests(current), _digests(previous)
    changed = [name for name in now if now[name] != before.get(name)]  # INV-2
    vanished = [name for name in before if name not in now]  # INV-3
    return next(iter(changed + vanished), None)  # INV-4


def divergence(current: Iterable[Link], previous: Iterable[Link] | None) -> Divergence | None:
    """Where two chains part and how, comparing by position."""
    if previous is None:  # DIV-1
        return None
    now, before = _digests(current), _digests(previous)
    pairs = enumerate(zip_longest(now.values(), before.values()))
    index = next((i for i, (left, right) in pairs if left != right), None)  # DIV-2
    if index is None:  # DIV-1
        return None

    c = list(now)[index] if index < len(now) else None
    p = list(before)[index] if index < len(before) else None
    added = [name for name in now if name not in before]
    removed = [name for name in before if name not in now]
    if c is not None and c == p:  # DIV-3
        return Divergence(index=index, category=c, kind="changed")
    if p is not None and p in removed:  # DIV-4
        return Divergence(index=index, category=p, kind="removed")
    if c is not None and c in added:  # DIV-5
        return Divergence(index=index, category=c, kind="added")
    if c is None:  # DIV-6
        return Divergence(index=index, category=removed[0], kind="removed")
    if p is None:  # DIV-7
        return Divergence(index=index, category=added[0], kind="added")
    return Divergence(index=index, category=c, kind="moved")  # DIV-8


def _object(members: list[tuple[str, object]]) -> dict[str, object]:
    by_name = dict(members)
    if len(by_name) < len(members):  # REF-3
        raise Refusal("duplicate-name", "an object repeats a name")
    return by_name


def _category(source: str) -> str:
    _utf8(source)  # CHAIN-7: a source is never hashed, so nothing else would refuse it.
    piece = next(filter(None, reversed(source.split("::"))), "")  # CHAIN-1
    # CHAIN-2: on a whole word, lower() would write a final sigma.
    name = "".join(char.lower() for char in piece)
    if name in (_PREFIX, _TOOLS):  # CHAIN-7
        raise Refusal("reserved-category", f"the category {name} is reserved")
    return name


def _utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise Refusal("lone-surrogate", "a string has a lone surrogate") from None


def _link(name: str, text: str) -> Link:
    return Link(name=name, digest=hashlib.sha256(_utf8(text)).hexdigest())


def _digests(links: Iterable[Link]) -> dict[str, str]:
    return {link["name"]: link["digest"] for link in links if link["name"] != _PREFIX}
