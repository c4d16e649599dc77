"""Running a user's command as a shell would, and leaving none of its processes behind."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from samebytes.files.problem import Problem

_STOPPING = [
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")
    if hasattr(signal, name)
]
POLL_SECONDS = 0.02
_GRACE_SECONDS = 5
_LEFTOVER_GRACE_SECONDS = 0.5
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
    try:
        process = subprocess.Popen(
            # Looked up here so that Windows finds npm.cmd for npm.
            [shutil.which(command[0]) or command[0], *command[1:]],
            env=environment,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )
    except OSError as error:
        advice = "; give each word apart, since no shell is used" if " " in command[0] else ""
        raise Problem(f"cannot start {command[0]}: {error.strerror}{advice}") from None
    with _lines_passed(process, on_output) as failures:
        try:
            _wait(lambda: bool(signals or failures) or process.poll() is not None)
        finally:
            _end(process, signals)
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def _end(process: subprocess.Popen[bytes], signals: list[int]) -> None:
    if sys.platform == "win32":  # Ctrl-C has reached every process of the console
        _wait(lambda: len(signals) > 1 or process.poll() is not None, _GRACE_SECONDS)
        if process.poll() is None:
            tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(tree, capture_output=True, check=False)
    else:

        def reach_group(number: int) -> bool:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, number)
                return True
            return False

        if process.poll() is None:
            reach_group(signals[0] if signals else signal.SIGTERM)
            _wait(lambda: len(signals) > 1 or process.poll() is not None, _GRACE_SECONDS)
        # What is left may be a logger that is still writing, or a server that never ends.
        for number in (signal.SIGTERM, signal.SIGKILL):
            _wait(lambda: len(signals) > 1 or not reach_group(0), _LEFTOVER_GRACE_SECONDS)
            reach_group(number)
    process.wait()


def _wait(is_over: Callable[[], bool], seconds: float = float("inf")) -> None:
    deadline = time.monotonic() + seconds
    while not is_over() and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)


@contextmanager
def _lines_passed(
    process: subprocess.Popen[bytes], on_output: Callable[[bytes], None] | None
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
