"""Where an API's responses name their model, their id and their token counts."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol


class Framing(Protocol):
    """Cuts a response into JSON texts, and holds only the one that is unfinished."""

    def feed(self, piece: bytes) -> Iterable[bytes]: ...

    def end(self) -> Iterable[bytes]: ...


class ResponseShape(NamedTuple):
    # Each is a pointer into a whole response, or into one event of a stream.
    model: tuple[str, ...]
    id: tuple[str, ...]
    usage: tuple[str, ...]

    cached_tokens: str  # a pointer into the usage
    input_tokens: tuple[str, ...]  # members of the usage that add up to the whole prompt
    written_tokens: str | None = None
    omits_zero: bool = False  # its usage has no count of cached tokens when there were none
    # By its first byte, a stream that is neither JSON nor server-sent events.
    framings: Mapping[bytes, Callable[[], Framing]] = {}
