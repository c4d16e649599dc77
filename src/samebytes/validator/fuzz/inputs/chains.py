"""Prompts for `chain`, and pairs of chains to compare."""

import hashlib
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

from samebytes.reference.chain import TOOL_SCHEMAS, Link, prefix_link
from samebytes.validator.fuzz.inputs import scalars
from samebytes.validator.fuzz.inputs.words import CATEGORIES, SOURCE_PIECES

_Request = dict[str, Any]


def _carried(text: str) -> str:
    """A vector's file cannot carry a NUL."""
    return text.replace("\0", "")


def _content(random: Random) -> str:
    return _carried(scalars.text(random))


def _source(random: Random, pieces: list[str] = SOURCE_PIECES) -> str:
    return "".join(random.choices(pieces, k=random.randrange(5)))


def _prompt_of(fragments: Iterable[tuple[str, str]], tools: str | None) -> _Request:
    listed = [{"source": source, "content": content} for source, content in fragments]
    return {"fragments": listed, "tool_serial": tools}


def prompt(random: Random, pieces: list[str] = SOURCE_PIECES) -> _Request:
    sources = [_source(random, pieces) for _ in range(4)]
    fragments = [(random.choice(sources), _content(random)) for _ in range(random.randrange(6))]
    return _prompt_of(fragments, random.choice([None, _content(random)]))


def prompt_with_reserved_names(random: Random) -> _Request:
    return prompt(random, [*SOURCE_PIECES, *["Prefix", TOOL_SCHEMAS] * 2])


def many_fragments(random: Random) -> _Request:
    count, stem = scalars.size(random, 6, 600), _source(random)
    numbers = random.choices(range(random.choice([2, count, 4 * count])), k=count)
    return _prompt_of(((f"{stem}{n}", str(index)) for index, n in enumerate(numbers)), None)


def long_contents(random: Random) -> _Request:
    content, tools = (_carried(scalars.long_text(random, most)) for most in (70_000, 18_000))
    return _prompt_of([("A", content), (_source(random), _content(random))], tools)


def _digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()


# Few digests, so that two chains have much in common. The last two are equal as PHP's numbers.
_DIGESTS = [*map(_digest, "xxxyyy"), "0e" + "0" * 61 + "1", "0e" + "0" * 61 + "2"]


def _links(random: Random, names: Iterable[str]) -> list[Link]:
    return [{"name": name, "digest": random.choice(_DIGESTS)} for name in names]


def _few_links(random: Random) -> list[Link]:
    names = random.sample(CATEGORIES, random.randrange(5))
    return _links(random, [*names, *[TOOL_SCHEMAS] * (random.random() < 0.3)])


def _chain(links: list[Link]) -> list[Link]:
    """CHAIN-5 and CHAIN-6, wherever an edit left the tools."""
    links = sorted(links, key=lambda link: link["name"] == TOOL_SCHEMAS)
    return [*links, prefix_link(links)] if links else []


def _change_one_digit(random: Random, links: list[Link], at: int) -> None:
    digest, place = links[at]["digest"], random.choice([63, random.randrange(64)])
    digit = "1" if digest[place] == "0" else "0"
    links[at] = {**links[at], "digest": digest[:place] + digit + digest[place + 1 :]}


def _remove(_: Random, links: list[Link], at: int) -> None:
    del links[at]


def _add(random: Random, links: list[Link], at: int) -> None:
    used = {link["name"] for link in links}
    links[at:at] = _links(random, [random.choice([n for n in CATEGORIES if n not in used])])


def _rename(random: Random, links: list[Link], at: int) -> None:
    _add(random, links, at)
    links[at]["digest"] = links.pop(at + 1)["digest"]


def _move(random: Random, links: list[Link], at: int) -> None:
    links.insert(random.randrange(len(links)), links.pop(at))


_EDITS: list[Callable[[Random, list[Link], int], None]] = [
    _change_one_digit,
    _remove,
    _add,
    _rename,
    _move,
]


def _with_edits(random: Random, previous: list[Link]) -> _Request:
    current = previous.copy()
    for edit in random.choices(_EDITS, k=random.randint(1, 2)):
        if current:
            late = len(current) - scalars.size(random, 1, len(current))
            edit(random, current, random.choice([late, random.randrange(len(current))]))
    return {"current": _chain(current), "previous": _chain(previous)}


def unrelated_pair(random: Random) -> _Request:
    previous = _chain(_few_links(random)) if random.random() < 0.9 else None
    return {"current": _chain(_few_links(random)), "previous": previous}


def edited_pair(random: Random) -> _Request:
    return _with_edits(random, _few_links(random))


def long_pair(random: Random) -> _Request:
    names = [f"c{number}" for number in range(scalars.size(random, 5, 280))]
    random.shuffle(names)
    return _with_edits(random, [{"name": name, "digest": _digest(name)} for name in names])
