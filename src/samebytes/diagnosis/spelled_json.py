"""JSON as a tree that keeps each token's spelling, since a mistake may hang on one."""

import re
from collections.abc import Iterator
from typing import Any

# A scalar is its token. An array is a list, and an object a tuple of (name's token, value).
Tree = Any

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[][{}]|[^][{}",:\s]+', re.DOTALL)
_CHARACTER = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|.", re.DOTALL)


def tree_of(text: bytes) -> Tree | None:
    """The first value in the text. It is lenient: write the tree again to see what was kept."""
    tokens = iter(_TOKEN.findall(text.decode(errors="surrogateescape")))
    try:
        return _value(next(tokens), tokens)
    except (StopIteration, ValueError, RecursionError):
        return None


def _value(token: str, tokens: Iterator[str]) -> Tree:
    if token not in ("[", "{"):
        return token
    items = []
    while (inner := next(tokens)) not in ("]", "}"):
        items.append(_value(inner, tokens))
    if token == "[":
        return items
    if not all(isinstance(name, str) for name in items[::2]):
        raise ValueError("a name is no token")
    return tuple(zip(items[::2], items[1::2], strict=True))


def text_of(tree: Tree) -> bytes:
    return _written(tree).encode(errors="surrogateescape")


def _written(tree: Tree) -> str:
    if isinstance(tree, str):
        return tree
    if isinstance(tree, list):
        return f"[{','.join(map(_written, tree))}]"
    return "{" + ",".join([f"{name}:{_written(value)}" for name, value in tree]) + "}"


def characters_of(string_token: str) -> list[str]:
    """Each as it is spelled, so that an escape stays whole."""
    return _CHARACTER.findall(string_token[1:-1])
