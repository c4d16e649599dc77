"""Targets that are programs: an adapter on standard input and output, or a bare filter."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Lock

from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED
from samebytes.system.problem import Problem
from samebytes.targets import protocol
from samebytes.targets.child import Child
from samebytes.targets.languages import language_of
from samebytes.targets.secrets import name_of, secrets_in
from samebytes.targets.target import (
    Breakdown,
    GaveUp,
    Hello,
    Reply,
    Target,
    Timeouts,
    quoted,
    raw_reply,
)
from samebytes.targets.templates import filled

# -P, so that a folder of the user's called samebytes is not taken for the package.
REFERENCE = (sys.executable, "-P", "-m", "samebytes", "adapter")
_GOODBYE_SECONDS = 1.0
_IF_SILENT = " (a slow start needs --startup-timeout, and a plain filter --raw)"


@contextmanager
def adapter_target(command: Sequence[str], timeouts: Timeouts) -> Iterator[Target]:
    child: Child | None

    def ask(name: str, op: str, given: Input) -> Reply:
        nonlocal child
        if child is None:
            try:
                child, _ = _greeted(command, timeouts.startup)
            except Problem as problem:
                raise GaveUp(f"it could not be started again: {problem}") from None
        try:
            line = _exchange(child, protocol.request_line(name, op, given), timeouts.answer)
            return protocol.reply_of(protocol.read_answer(line, name), op)
        except Breakdown as breakdown:
            broken, child = child, None
            raise _post_mortem(broken, breakdown) from None

    def stop() -> None:
        nonlocal child
        if child is not None:
            child.kill()
        child = None

    child, hello = _greeted(command, timeouts.startup)
    try:
        yield Target(hello, ask, "adapter", secrets_in(command), language_of(command), stop)
        if child is not None:
            child.end_input()
            child.status(_GOODBYE_SECONDS)
    finally:
        stop()


@contextmanager
def filter_target(
    op: str, command: Sequence[str], envelope: bytes | None, timeouts: Timeouts, jobs: int = 1
) -> Iterator[Target]:
    """A process for each input, and `jobs` of them at once."""
    running: set[Child] = set()  # an interrupt does not reach the jobs' threads
    turn, is_over = Lock(), False
    pool = ThreadPoolExecutor(jobs)

    def ask(_name: str, _op: str, given: Input) -> Reply:
        assert isinstance(given, bytes)
        with turn:
            if is_over:
                raise GaveUp("the run is over")
            running.add(child := Child(command))
        try:
            return _filtered(child, op, filled(envelope, given), timeouts.answer)
        finally:
            child.kill()
            running.discard(child)

    def attempt(given: Input) -> Reply | Breakdown:
        try:
            return ask("", op, given)
        except Breakdown as breakdown:
            return breakdown

    try:
        yield Target(
            Hello(name_of(command), None, (op,)),
            ask,
            "filter",
            secrets_in(command),
            language_of(command),
            ask_many=(lambda inputs: pool.map(attempt, inputs)) if jobs > 1 else None,
        )
    finally:
        with turn:
            is_over = True
        for child in list(running):
            child.kill()
        pool.shutdown(wait=False, cancel_futures=True)


def _filtered(child: Child, op: str, text: bytes, seconds: float) -> Reply:
    child.send(text)
    child.end_input()
    output = child.read_all(seconds)
    status = child.status(seconds)
    if status is None:
        raise Breakdown("timeout", f"it did not exit in {seconds:g} s")
    if status == 0:
        return raw_reply(op, output)
    if 1 <= status <= 125:
        return Reply(REFUSED, detail=child.how_it_ended() + child.stderr())
    raise Breakdown("crash", child.how_it_ended() + child.stderr())


def _greeted(command: Sequence[str], seconds: float) -> tuple[Child, Hello]:
    child = Child(command)
    try:
        line = _exchange(child, protocol.HELLO, seconds)
        return child, protocol.hello_of(protocol.read_answer(line, "hello"))
    except Breakdown as breakdown:
        advice = _IF_SILENT if breakdown.failure == "timeout" else ""
        cause = _post_mortem(child, breakdown)
        raise Problem(f"{command[0]} did not answer hello{advice}: {cause}") from None
    except BaseException:
        child.kill()
        raise


def _exchange(child: Child, request: bytes, seconds: float) -> bytes:
    child.send(request)
    line = child.read_line(seconds)
    if line.endswith(b"\n"):
        return line
    partial = f" after a line with no line end: {quoted(line)}" if line else ""
    raise Breakdown("crash", child.how_it_ended() + partial)


def _post_mortem(child: Child, breakdown: Breakdown) -> Breakdown:
    """End the child, and add what its last moments show."""
    detail = str(breakdown)
    try:
        if breakdown.failure == "timeout":
            # Output that sits in a buffer comes out when the adapter exits.
            child.end_input()
            with suppress(Breakdown):
                late = child.read_line(_GOODBYE_SECONDS / 2)
                if late.endswith(b"\n") and protocol.read_answer(late):
                    detail += (
                        "; it answered once its input was closed, so its output may not be"
                        " flushed: read one line at a time, and flush after each answer"
                    )
        return Breakdown(breakdown.failure, detail + child.stderr())
    finally:
        child.kill()
