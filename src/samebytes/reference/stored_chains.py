"""Chains as they come back from storage. A port needs none of this: the spec leaves them open."""

import hashlib
from collections.abc import Mapping
from itertools import islice, permutations
from typing import NamedTuple

from samebytes.reference.chain import PREFIX, TOOL_SCHEMAS, Link, prefix_link
from samebytes.reference.errors import InputError, pointer_to

# Every choice and order of this many categories is tried, which is 109,601 hashes.
_MOST_CATEGORIES = 8
_MOST_TRIES = 110_000


class StoredChain(NamedTuple):
    digests: dict[str, str]  # by name, in order, less `prefix` and what it does not cover
    prefix: str | None
    certain: bool  # if not, `digests` may be out of order, and hold links that are not covered


def stored_chain(chain: object, argument: str) -> StoredChain:
    links = links_of(chain, argument)
    digests = {link["name"]: link["digest"] for link in links}
    prefix = digests.pop(PREFIX, None)
    if prefix is None:
        return StoredChain(digests, None, certain=True)
    ends_with_prefix = links[-1]["name"] == PREFIX
    if ends_with_prefix and not isinstance(chain, Mapping):
        return StoredChain(digests, prefix, certain=True)
    if (names := _covered_names(links) or _restored_names(digests, prefix)) is not None:
        return StoredChain({name: digests[name] for name in names}, prefix, certain=True)
    # Where every order was tried, the digests are someone's own, and nothing was reordered.
    return StoredChain(digests, prefix, ends_with_prefix and len(digests) <= _MOST_CATEGORIES)


def links_of(chain: object, argument: str) -> list[Link]:
    """The links of a chain that is given as a list, or as a mapping from name to digest."""
    if isinstance(chain, Mapping):
        chain = [{"name": name, "digest": digest} for name, digest in chain.items()]
    if not isinstance(chain, list | tuple):
        raise InputError("invalid-chain", "a chain is a list of links", pointer_to([argument]))
    links: dict[str, Link] = {}
    for index, link in enumerate(chain):
        match link:
            case {"name": str(name), "digest": str(digest)} if name not in links:
                links[name] = {"name": name, "digest": digest}
            case _:
                message = "a link is two strings: a name that no other link has, and a digest"
                raise InputError("invalid-chain", message, pointer_to([argument, index]))
    return list(links.values())


def proven_links(links: list[Link]) -> list[Link] | None:
    """`prefix` and the links that it follows from as they stand, or None if there are none such.

    They are those before it, or all the others. Position alone proves nothing: insika 0.9.0 puts
    links after `prefix` that it does not cover, and jsonb puts some there that it does.
    """
    end = [link["name"] for link in links].index(PREFIX)
    if all(link["digest"].isascii() for link in links):
        for kept in (links[: end + 1], links):
            if prefix_link([link for link in kept if link["name"] != PREFIX]) == links[end]:
                return kept
    return None


def _covered_names(links: list[Link]) -> list[str]:
    return [link["name"] for link in proven_links(links) or [] if link["name"] != PREFIX]


def _restored_names(digests: dict[str, str], prefix: str) -> tuple[str, ...] | None:
    """The names of a reordered mapping whose digests, in that order, hash to `prefix`."""
    if not all(len(digest) == 64 and digest.isascii() for digest in (prefix, *digests.values())):
        return None
    tools = (TOOL_SCHEMAS,) if TOOL_SCHEMAS in digests else ()
    categories = [name for name in digests if name != TOOL_SCHEMAS]
    counts = range(len(categories) + 1)
    orders = (order + tools for count in counts for order in permutations(categories, count))
    for names in islice(orders, _MOST_TRIES):
        if hashlib.sha256("".join(map(digests.__getitem__, names)).encode()).hexdigest() == prefix:
            return names
    return None
