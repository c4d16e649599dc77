"""What every target has in common, and when to give up on one."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from samebytes.reference.operations import Input
from samebytes.system.problem import Problem
from samebytes.targets.protocol import Breakdown, Hello, Reply

# Takes a request's id, the operation and its input.
Ask = Callable[[str, str, Input], Reply]


class Timeouts(NamedTuple):
    answer: float
    startup: float


class Target(NamedTuple):
    hello: Hello
    ask: Ask  # may raise Breakdown
    secrets: tuple[str, ...] = ()  # must not reach a report, even if the target echoes them
    stray_lines: tuple[str, ...] = ()  # in stored answers, each line that is not one
    # Forgets what the target has been asked, if that can be done. None for stored answers.
    restart: Callable[[], None] | None = None
    is_raw: bool = False
    refuses_by_status: bool = False
    language: str | None = None

    @property
    def is_live(self) -> bool:
        return self.restart is not None


class GaveUp(Exception):
    """The target is not worth asking again."""


NOT_ASKED = "not asked: the run had given up"
_STREAK = 2
_MOST = {"timeout": 10, "crash": 300, "error": 300}
_EASIEST: dict[str, Input] = {
    "canonicalize": b"{}",
    "fingerprint": b"{}",
    "chain": {"fragments": [], "tool_serial": None},
    "invalidation": {"current": [], "previous": None},
    "divergence": {"current": [], "previous": None},
}


def chosen_ops(target: Target, wanted: Sequence[str]) -> tuple[str, ...]:
    offered = target.hello.ops
    if missing := [op for op in wanted if op not in offered]:
        raise Problem(f"{', '.join(missing)} is not offered; the target has {', '.join(offered)}")
    return tuple(op for op in offered if op in wanted or not wanted)


def patiently(target: Target) -> Ask:
    """`target.ask`, with a breakdown as a reply. Raises GaveUp once the target is beyond hope.

    A streak of breakdowns proves nothing, since many adapters crash on each refusal vector and
    are otherwise sound. So after a streak, the easiest possible request decides.
    """
    totals: Counter[str] = Counter()
    streak = 0

    def ask(name: str, op: str, given: Input) -> Reply:
        nonlocal streak
        for failure, total in list(totals.items()):  # other jobs may be adding to it
            if total >= _MOST[failure]:
                raise GaveUp(f"{total} requests ended in {failure}")
        if streak >= _STREAK:
            easy_op = target.hello.ops[0]
            try:
                target.ask("still-there", easy_op, _EASIEST[easy_op])
            except Breakdown as breakdown:
                raise GaveUp(f"it fails even the easiest request: {breakdown}") from None
            streak = 0
        try:
            reply = target.ask(name, op, given)
        except Breakdown as breakdown:
            streak += 1
            totals[breakdown.failure] += 1
            return Reply(failure=breakdown.failure, detail=str(breakdown))
        streak = 0
        return reply

    return ask


def raw_reply(op: str, output: bytes) -> Reply:
    """The bare output of a target with no adapter, less one final line end."""
    if output.endswith(b"\n"):
        output = output[:-1].removesuffix(b"\r")
    return Reply(output if op == "canonicalize" else output.decode(errors="backslashreplace"))
