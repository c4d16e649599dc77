"""The counts of a prompt's tokens, from any API's `usage`."""

from typing import Any, NamedTuple

from samebytes.providers import APIS
from samebytes.providers.common.responses import CountNames
from samebytes.values.pointers import resolve

_SPELLINGS = [names for api in APIS.values() for names in api.responses.counts]


class Tokens(NamedTuple):
    """Of one call's prompt, as its provider counted them."""

    cached: int | None = None
    written: int | None = None
    total: int | None = None


def counts_in(usage: Any) -> Tokens:
    """The spelling that says most is taken, since a gateway may answer in another API's."""
    members = {f"/{name}" for name in usage} if isinstance(usage, dict) else set()
    likely = (names for names in _SPELLINGS if _may_fit(names, members))
    found = (_counts_as(names, usage) for names in likely)
    return max(found, key=_how_much_it_says, default=Tokens())


def _may_fit(names: CountNames, members: set[str]) -> bool:
    return names.total[0] in members or names.cached.startswith(tuple(members))


def _how_much_it_says(tokens: Tokens) -> tuple[int, ...]:
    cached, written, total = tokens
    return cached is not None, total is not None, cached or 0, written is not None


def _counts_as(names: CountNames, usage: Any) -> Tokens:
    cached, parts = _count(usage, names.cached), [_count(usage, at) for at in names.total]
    total = None if parts[0] is None else sum(filter(None, parts))
    if total == 0 and not cached:  # a stand-in's
        return Tokens()
    if cached is None and not (names.omits_zero and total):
        return Tokens(total=total)
    return Tokens(cached or 0, _count(usage, names.written) if names.written else None, total)


def _count(usage: Any, pointer: str) -> int | None:
    value = resolve(usage, pointer)
    if isinstance(value, str) and value.isdecimal() and len(value) < 16:  # as OTLP writes them
        return int(value)
    return value if type(value) is int and 0 <= value < 2**53 else None
