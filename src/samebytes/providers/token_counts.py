"""The counts of a prompt's tokens, from any API's `usage`."""

from typing import Any, NamedTuple

from samebytes.providers import APIS
from samebytes.values.pointers import resolve


class Tokens(NamedTuple):
    """Of one call's prompt, as its provider counted them."""

    cached: int | None = None
    written: int | None = None
    total: int | None = None


def counts_in(usage: Any) -> Tokens:
    """The API is told by the names, since a gateway may answer in another's."""
    found = Tokens()
    for api in APIS.values() if isinstance(usage, dict) else ():
        if (
            api.responses.input_tokens[0] not in usage
            and api.responses.cached_tokens.split("/")[1] not in usage
        ):
            continue
        cached = _count(resolve(usage, api.responses.cached_tokens))
        counts = [_count(usage.get(name)) for name in api.responses.input_tokens]
        total = None if counts[0] is None else sum(filter(None, counts))
        if total == 0 and not cached:  # a stand-in's
            continue
        if cached is not None or (api.responses.omits_zero and total is not None):
            written = api.responses.written_tokens and resolve(usage, api.responses.written_tokens)
            return Tokens(cached or 0, _count(written), total)
        found = Tokens(total=found.total or total)
    return found


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**53 else None
