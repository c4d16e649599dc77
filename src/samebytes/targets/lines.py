"""A program that takes a JSON text a line, and prints a bare answer a line. An empty one refuses.

Lines have no ids, so each text is followed by a known request. Where the known answer does not
come next, the program has printed a line too many or too few, and we know for which text.

Most programs buffer their output until their input ends, so texts go in batches, a process each.
A program that dies loses what it had buffered. Then the next text is asked alone, and the batches
grow again.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED
from samebytes.system.problem import Problem
from samebytes.targets.child import Child
from samebytes.targets.languages import language_of
from samebytes.targets.secrets import for_display, name_of, secrets_in
from samebytes.targets.target import (
    Breakdown,
    Hello,
    Reply,
    Target,
    Timeouts,
    Unsteady,
    quoted,
    raw_reply,
)
from samebytes.targets.templates import filled

KNOWN_REQUEST = b'{"model":"gpt-4o","messages":[{"role":"user","content":"Are you there?"}]}'
_GROWTH = 4
_EXIT_SECONDS = 0.5
_ONE_LINE_EACH = "print one line for each line read, an empty one to refuse, and logs to stderr"
_LONG_LINES = ". Some readers, such as Go's Scanner, stop at a long line"


@contextmanager
def line_target(
    op: str,
    command: Sequence[str],
    envelope: bytes | None,
    timeouts: Timeouts,
    known: bytes = KNOWN_REQUEST,
) -> Iterator[Target]:
    """A Problem unless the program gives `known` the same answer twice."""
    program = _Program(op, command, envelope, timeouts, known)

    def ask(_name: str, _op: str, given: Input) -> Reply:
        [reply] = program.ask_many([given])
        if isinstance(reply, Breakdown):
            raise reply
        return reply

    try:
        yield Target(
            Hello(name_of(command), None, (op,)),
            ask,
            "lines",
            secrets_in(command),
            language_of(command),
            restart=program.stop,
            ask_many=program.ask_many,
        )
    finally:
        program.stop()


def on_one_line(text: bytes) -> bytes:
    """In valid JSON, a line end can only be white space."""
    return text.replace(b"\n", b" ").replace(b"\r", b" ")


class _Program:
    def __init__(
        self,
        op: str,
        command: Sequence[str],
        envelope: bytes | None,
        timeouts: Timeouts,
        known: bytes,
    ) -> None:
        self._op, self._command, self._envelope, self._timeouts = op, command, envelope, timeouts
        self._known_request = self._line(known)
        self._waiting: Child | None = None  # one that flushes is kept for the next lone text
        started = time.monotonic()
        self._greet()
        self._patience = 2 * (time.monotonic() - started) + 0.3  # ample for a start and an answer

    def ask_many(self, texts: Sequence[Input]) -> Iterator[Reply | Breakdown]:
        done, size = 0, len(texts)
        while batch := texts[done : done + size]:
            replies = self._run(batch)
            yield from replies
            done += len(replies)
            size = size * _GROWTH if len(replies) == len(batch) else 1

    def stop(self) -> None:
        if self._waiting:
            self._waiting.kill()
        self._waiting = None

    def _line(self, text: Input) -> bytes:
        assert isinstance(text, bytes)
        return on_one_line(filled(self._envelope, text)) + b"\n"

    def _greet(self) -> None:
        def shown(why: str) -> str:
            return f"{name_of(self._command)} {for_display(why, secrets_in(self._command))}"

        with Child(self._command) as child:
            child.send(self._known_request * 2)
            child.end_input()
            try:
                first, second = (child.read_line(self._timeouts.startup) for _ in range(2))
                # An open connection can keep a program alive after its input has ended.
                extra = child.read_line(0) if child.has_lines(1, _EXIT_SECONDS) else b""
            except Breakdown as breakdown:
                why = f"failed (a slow start needs --startup-timeout): {breakdown}"
                raise Problem(shown(why + child.stderr())) from None
            if not first:
                raise Problem(shown(f"printed nothing: {child.how_it_ended()}{child.stderr()}"))
            printed = " | ".join(quoted(line) for line in (first, second, extra) if line)
            if extra or not second:
                lines = "more than two lines" if extra else "one line"
                raise Problem(shown(f"printed {lines} for two; {_ONE_LINE_EACH}: {printed}"))
            if self._reply(first) != self._reply(second):
                raise Unsteady(shown(f"gave one request two answers: {printed}"))

    @cached_property
    def _flushes(self) -> bool:
        with Child(self._command) as child:
            child.send(self._known_request)
            return child.has_lines(1, self._patience)

    def _run(self, texts: Sequence[Input]) -> list[Reply | Breakdown]:
        """What one process makes of the texts, as far as that is sure."""
        may_wait = len(texts) == 1 and self._flushes
        child, self._waiting = self._waiting or Child(self._command), None
        replies: list[Reply | Breakdown] = []
        try:
            child.send(self._known_request.join([b"", *map(self._line, texts), b""]))
            will_wait = may_wait and child.has_lines(3, self._patience)
            if not will_wait:
                child.end_input()
            # Read anew each time, since an answer may differ from one process to the next.
            known_answer = self._reply(self._next_line(child))
            for _ in texts:
                answer, known = self._next_line(child), self._next_line(child)
                if self._reply(known) != known_answer:
                    printed = f"{quoted(answer)} | {quoted(known)}"
                    why = f"it printed a line too many or too few; {_ONE_LINE_EACH}: {printed}"
                    return [*replies, Breakdown("error", why + child.stderr())]
                replies.append(self._reply(answer))
            self._waiting = child if will_wait else None
        except Breakdown as breakdown:
            if len(texts) == 1:
                return [Breakdown(breakdown.failure, f"{breakdown}{child.stderr()}")]
        finally:
            if child is not self._waiting:
                child.kill()
        return replies

    def _next_line(self, child: Child) -> bytes:
        line = child.read_line(self._timeouts.answer + self._patience)
        if not line.endswith(b"\n") and child.status(self._patience) != 0:
            raise Breakdown("crash", f"{child.how_it_ended()} (to refuse, print an empty line)")
        if not line:
            raise Breakdown("error", f"it printed a line too few; {_ONE_LINE_EACH}{_LONG_LINES}")
        return line

    def _reply(self, line: bytes) -> Reply:
        reply = raw_reply(self._op, line)
        return reply if reply.outcome else Reply(REFUSED)
