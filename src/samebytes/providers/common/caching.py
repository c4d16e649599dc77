"""What a provider's cache asks of a prompt, beyond an equal start."""

from collections.abc import Callable, Mapping, Set
from typing import NamedTuple

from samebytes.providers.common.splitting import Body

MINUTE, HOUR = 60, 3600


class ModelCache(NamedTuple):
    """A row of a provider's table. The first that fits `HOST MODEL` holds.

    The pattern's groups are the model's version, and a row reaches all versions from `since` on.
    """

    pattern: str
    since: tuple[int, ...] = ()
    minimum: int | None = None  # tokens
    needs_markers: bool = False  # nothing is cached but at a marker
    marks_last_message: bool = False  # the provider sets a marker there, unless told not to
    look_back: int | None = None  # positions that a marker searches, its own included
    # Where adjacent tool calls, or results, are sure to be one position.
    own_host: str | None = None
    lifetime: int | None = None  # seconds, unless the request asks for another
    longest_lifetime: int | None = None  # where an entry may outlive the usual time
    step: int = 128  # tokens by which a full read may fall short of the prompt
    tools_preamble: int = 100  # the most tokens that the provider adds to a prompt with tools
    tokens_a_digit: float = 0.5  # some tokenizers take up to three digits at once, and some one
    is_self_hosted: bool = False  # a chat template decides what the model sees, and in what order


class Marker(NamedTuple):
    """A place up to which a request asks for its prompt to be cached."""

    pointer: str  # of the block that it closes, or of a part of that block
    position: int = 0  # as the provider counts them when it looks back
    lifetime: int | None = None
    counts: bool = True  # false where the provider ignores it
    is_inner: bool = False  # more of the same block follows it


class CacheMarkers(NamedTuple):
    """All that one request says about caching."""

    markers: list[Marker]
    needs_markers: bool = False  # it has turned automatic caching off
    lifetime: int | None = None


# What a body can show that bears on a miss, or on a missing count, and that no block keeps.
LATE_SYSTEM_TURN, EARLIER_REASONING, UNCOUNTED_STREAM = "system", "reasoning", "stream"


class CacheRules(NamedTuple):
    models: tuple[ModelCache, ...] = ()  # the provider's, through whichever API
    markers: Callable[[Body, str | None], CacheMarkers] = lambda _body, _host: CacheMarkers([])
    prompt_headers: Set[str] = frozenset()  # each a list of values, in no order
    # False of a host that translates the call, and may set markers of its own.
    adds_no_markers: Callable[[str | None], bool] = lambda _host: True
    unmarkable: Mapping[str, str] = {}  # by pointer, what to do where no marker can stand
    # The pointer of a block whose marker makes the provider refuse the call.
    refused_marker: Callable[[Body], str | None] = lambda _body: None
    clues: Callable[[Body], Set[str]] = lambda _body: frozenset()


def seconds_in(ttl: object) -> int | None:
    """Of a lifetime such as `5m` or `1h`."""
    if not isinstance(ttl, str) or not ttl[:-1].isdecimal() or len(ttl) > 6:
        return None
    return {"m": int(ttl[:-1]) * MINUTE, "h": int(ttl[:-1]) * HOUR}.get(ttl[-1])
