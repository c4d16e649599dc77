"""A child process that cannot block us, flood us or outlive us.

Each pipe has a thread, because Windows cannot wait on pipes in any other way.
"""

import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Condition, Thread
from typing import IO, Self

from samebytes.system import processes
from samebytes.targets.secrets import hidden, secrets_in
from samebytes.targets.target import MAX_ANSWER_BYTES, TOO_LONG, Breakdown

_STDERR_KEPT = 2**16
_STDERR_SHOWN = 500
_POLL_SECONDS = 0.05
_LAST_WORDS_SECONDS = 0.5


class Child:
    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        self._process = processes.start(command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0)
        self._secrets = secrets_in(command)
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        self._output = bytearray()
        self._line_ends = 0  # counted as they come, so that a long line is searched only once
        self._output_ended = False
        self._news = Condition()
        self._stderr = b""
        self._stderr_reader = _thread(self._drain, self._process.stderr)
        _thread(self._feed, self._process.stdin)
        _thread(self._collect, self._process.stdout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def send(self, data: bytes) -> None:
        self._unsent.put(data)

    def end_input(self) -> None:
        self._unsent.put(None)

    def has_lines(self, lines: int, seconds: float) -> bool:
        with suppress(Breakdown):
            self._wait(lambda: self._line_ends >= lines, seconds)
        return self._line_ends >= lines

    def read_line(self, seconds: float) -> bytes:
        """The next line, which at the end of the output may lack its line end."""
        self._wait(lambda: self._line_ends > 0, seconds)
        with self._news:
            end = self._output.find(b"\n") + 1 or len(self._output)
            line = bytes(self._output[:end])
            del self._output[:end]
            self._line_ends -= line.endswith(b"\n")
        if len(line.rstrip(b"\r\n")) > MAX_ANSWER_BYTES:
            raise Breakdown("error", TOO_LONG)
        return line

    def read_all(self, seconds: float) -> bytes:
        self._wait(lambda: False, seconds)
        if len(self._output) > MAX_ANSWER_BYTES:
            raise Breakdown("error", TOO_LONG)
        return bytes(self._output)

    def status(self, seconds: float) -> int | None:
        """The exit status, or None if the child is still running after this long."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode

    def how_it_ended(self) -> str:
        status = self.status(_LAST_WORDS_SECONDS)
        if status is None:
            return "it closed its output"
        return f"it died of signal {-status}" if status < 0 else f"it exited with status {status}"

    def stderr(self) -> str:
        """The end of the child's standard error, as a tail for a message."""
        if self._process.poll() is not None:
            self._stderr_reader.join(_LAST_WORDS_SECONDS)
        text = hidden(self._stderr.decode(errors="backslashreplace"), self._secrets)
        # Without Python's heading, which would make the crash look like ours.
        words = text.rpartition("Traceback (most recent call last):")[2][-_STDERR_SHOWN:].split()
        return f"; its standard error ends: {' '.join(words)}" if words else ""

    def kill(self) -> None:
        processes.end(self._process)
        self.end_input()

    def _wait(self, enough: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        exited = False
        with self._news:
            while not (self._output_ended or enough()):
                # A grandchild can hold the pipe open after the child has gone.
                if not exited and self._process.poll() is not None:
                    exited, deadline = True, time.monotonic() + _LAST_WORDS_SECONDS
                if time.monotonic() >= deadline:
                    if exited:
                        return
                    unended = "; it wrote text with no line end" if self._output else ""
                    raise Breakdown("timeout", f"no answer in {seconds:g} s{unended}")
                self._news.wait(_POLL_SECONDS)

    def _feed(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._unsent.get()) is not None:
                while data:
                    data = data[pipe.write(data) :]

    def _collect(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self._output_ended:
                chunk = pipe.read(2**16)
                with self._news:
                    self._output += chunk
                    self._line_ends += chunk.count(b"\n")
                    self._output_ended = not chunk or len(self._output) > MAX_ANSWER_BYTES + 2
                    self._news.notify()

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(2**16):
                self._stderr = (self._stderr + chunk)[-_STDERR_KEPT:]


def _thread(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> Thread:
    thread = Thread(target=work, args=(pipe,), daemon=True)
    thread.start()
    return thread
