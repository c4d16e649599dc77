"""Where an API's responses name their model, their id and their token counts."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol


class Framing(Protocol):
    """Cuts a response into JSON texts, and holds only the one that is unfinished."""

    def feed(self, piece: bytes) -> Iterable[bytes]: ...

    def end(self) -> Iterable[bytes]: ...


class CountNames(NamedTuple):
    """One spelling of a prompt's token counts, as pointers into a `usage`."""

    cached: str
    total: tuple[str, ...]  # these add up to the whole prompt, and the first is always there
    written: str | None = None
    omits_zero: bool = False  # it has no count of cached tokens when there were none


class ResponseShape(NamedTuple):
    # Each is a pointer into a whole response, or into one event of a stream.
    model: tuple[str, ...]
    id: tuple[str, ...]
    usage: tuple[str, ...]

    counts: tuple[CountNames, ...]
    # By its first byte, a stream that is neither JSON nor server-sent events.
    framings: Mapping[bytes, Callable[[], Framing]] = {}
