"""What every target has in common."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from samebytes.reference.operations import Input
from samebytes.system.problem import Problem

MAX_ANSWER_BYTES = 16 * 2**20
TOO_LONG = f"the answer is longer than {MAX_ANSWER_BYTES // 2**20} MiB"

Failure = Literal["error", "crash", "timeout"]


class Reply(NamedTuple):
    """What came of one request: an outcome (a result, or REFUSED), or else a failure."""

    outcome: Any = None
    failure: Failure | None = None
    detail: str = ""


class Breakdown(Exception):
    """The target did not answer a request."""

    def __init__(self, failure: Failure, detail: str) -> None:
        super().__init__(detail)
        self.failure = failure


class Unsteady(Problem):
    """The target gave one request two answers."""


class GaveUp(Exception):
    """The target is not worth asking again."""


class Hello(NamedTuple):
    name: str
    version: str | None
    ops: tuple[str, ...]


class Timeouts(NamedTuple):
    answer: float
    startup: float


class Target(NamedTuple):
    hello: Hello
    # Takes a request's id, the operation and its input. May raise Breakdown.
    ask: Callable[[str, str, Input], Reply]
    kind: Literal["adapter", "filter", "lines", "endpoint", "answers"] = "adapter"
    secrets: tuple[str, ...] = ()  # must not reach a report, even if the target echoes them
    language: str | None = None
    restart: Callable[[], None] = lambda: None  # forgets what was asked, where that can be done
    # For a target that is quicker with many inputs at a time.
    ask_many: Callable[[Sequence[Input]], Iterator[Reply | Breakdown]] | None = None
    stray_lines: tuple[str, ...] = ()  # in stored answers, each line that is not one

    @property
    def is_live(self) -> bool:
        return self.kind != "answers"

    @property
    def is_raw(self) -> bool:
        return self.kind in ("filter", "lines", "endpoint")


def raw_reply(op: str, output: bytes) -> Reply:
    """The bare output of a target with no adapter, less one final line end."""
    if output.endswith(b"\n"):
        output = output[:-1].removesuffix(b"\r")
    return Reply(output if op == "canonicalize" else output.decode(errors="backslashreplace"))


def quoted(data: bytes) -> str:
    """The start of what a target wrote. It is not safe to show before `for_display`."""
    return data[:4096].decode(errors="backslashreplace").strip()
