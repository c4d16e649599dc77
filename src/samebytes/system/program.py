"""Running a user's command as a shell would, and leaving none of its processes behind."""

import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO

from samebytes.system import processes
from samebytes.system.problem import Problem
from samebytes.system.processes import Process

_STOPPING = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
    if hasattr(signal, name)
]
POLL_SECONDS = 0.02
_GRACE_SECONDS = 5
_LEFTOVER_GRACE_SECONDS = 0.5
_BACKGROUND_SECONDS = 10
_MAX_LINE_BYTES = 128 * 2**20


@contextmanager
def signals_noted() -> Iterator[list[int]]:
    """Ctrl-C and its kin go into the list, and so cannot cut the tidying up short."""
    noted: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.signal(number, lambda number, _frame: noted.append(number))
        for number in _STOPPING
        if is_main and signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield noted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run_program(
    command: Sequence[str],
    environment: Mapping[str, str],
    signals: list[int],
    on_output: Callable[[bytes], None] | None,
) -> int:
    """Its exit status, as a shell gives it. The first of `signals` is passed on; a second kills."""
    pipe = subprocess.PIPE if on_output else None
    process = processes.start(command, env=environment, stdout=pipe, stderr=pipe)
    with _lines_passed(process, on_output) as failures:
        try:
            _wait(lambda: bool(signals or failures) or process.poll() is not None)
            if process.returncode == 0:
                _wait_for_background_jobs(process, signals)
        finally:
            _end(process, signals)
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def _wait_for_background_jobs(process: Process, signals: list[int]) -> None:
    """A job that is ended might have made more calls, so the run cannot pass."""

    def is_over() -> bool:
        return bool(signals) or not processes.is_any_running(process)

    _wait(is_over, _BACKGROUND_SECONDS)
    if not is_over():
        raise Problem(
            f"a background job was still running {_BACKGROUND_SECONDS} s after the command, and "
            "was ended, so calls may be missing; have the command wait for it or stop it"
        )


def _end(process: Process, signals: list[int]) -> None:
    if process.poll() is None:
        processes.signal_all(process, signals[0] if signals else signal.SIGTERM)
        _wait(lambda: len(signals) > 1 or process.poll() is not None, _GRACE_SECONDS)

    def is_over() -> bool:
        return len(signals) > 1 or not processes.is_any_running(process)

    _wait(is_over, _LEFTOVER_GRACE_SECONDS)  # a logger may still be writing
    processes.signal_all(process, signal.SIGTERM)
    _wait(is_over, _LEFTOVER_GRACE_SECONDS)
    processes.end(process)


def _wait(is_over: Callable[[], bool], seconds: float = float("inf")) -> None:
    deadline = time.monotonic() + seconds
    while not is_over() and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)


@contextmanager
def _lines_passed(
    process: Process, on_output: Callable[[bytes], None] | None
) -> Iterator[list[Exception]]:
    """Each stream has a pipe of its own: in a shared one, their lines would cut into each other."""
    failures: list[Exception] = []
    turn = threading.Lock()

    def pass_on(pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(_MAX_LINE_BYTES):
                with turn:
                    try:
                        if on_output and not failures:
                            on_output(line)
                    except Exception as failure:
                        failures.append(failure)

    pipes = filter(None, (process.stdout, process.stderr))
    readers = [threading.Thread(target=pass_on, args=[pipe], daemon=True) for pipe in pipes]
    for reader in readers:
        reader.start()
    yield failures
    # A daemon that left the group may hold a pipe open. Time spent in `on_output` is not counted.
    for reader in readers * 50:
        reader.join(POLL_SECONDS)
        with turn:
            pass
    with turn:
        on_output = None
    if failures:
        raise failures[0]
