"""Starting a user's command with no shell, and ending it with all that it started."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from samebytes.system.problem import Problem

Process = subprocess.Popen[bytes]


def start(command: Sequence[str], **options: Any) -> Process:
    """In a session of its own, which its children inherit. The options are those of `Popen`."""
    program = shutil.which(command[0]) or command[0]  # so that Windows finds npx.cmd for npx
    words = [program, *command[1:]]
    is_batch = sys.platform == "win32" and program.lower().endswith((".bat", ".cmd"))
    try:
        return subprocess.Popen(
            batch_command_line(words) if is_batch else words, start_new_session=True, **options
        )
    except OSError as error:
        advice = "; give each word apart, since no shell is used" if " " in command[0] else ""
        raise Problem(f"cannot start {command[0]}: {error.strerror}{advice}") from None


def batch_command_line(words: Sequence[str]) -> str:
    """Windows runs a batch file through cmd.exe, which would act on `&`, `|` and `%NAME%`."""
    if any("\n" in word or "\r" in word for word in words):
        raise Problem(f"{words[0]} is a batch file, so its arguments cannot hold a line end")
    shell = os.environ.get("COMSPEC", "cmd.exe")
    return f'"{shell}" /d /e:on /v:off /s /c "{" ".join(map(_quoted_for_batch, words))}"'


def _quoted_for_batch(word: str) -> str:
    if re.fullmatch(r"[\w./:@+-]+", word):
        return word
    # Backslashes count only before a quote. A doubled quote leaves cmd.exe inside the quotes.
    word = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    # `%cd:~,%` expands to nothing, and so keeps a name from standing between two percent signs.
    return '"' + word.replace("%", "%%cd:~,%") + '"'


def end(process: Process) -> None:
    """Kill the process and whatever it started, and wait for it."""
    if sys.platform == "win32":
        if process.poll() is None:
            tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(tree, capture_output=True, check=False)
    else:
        signal_all(process, signal.SIGKILL)
    process.wait()


def signal_all(process: Process, number: int) -> None:
    """Signal the process and whatever it started. On Windows, Ctrl-C reaches them by itself."""
    if sys.platform != "win32":
        for group in {process.pid, *_live_groups(process)}:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, number)


def is_any_running(process: Process) -> bool:
    """The process, or one that it started. Windows tells only of the process."""
    return process.poll() is None or bool(_live_groups(process))


def _live_groups(process: Process) -> set[int]:
    """The process groups of its session. A daemon has left that on purpose."""
    if sys.platform == "win32":
        return set()
    if not Path("/proc/self/stat").exists():
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, 0)
            return {process.pid}
        return set()
    groups = set()
    for pid in filter(str.isdecimal, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError):
            if os.getsid(int(pid)) == process.pid:
                stat = Path("/proc", pid, "stat").read_bytes()
                state, _parent, group = stat.rpartition(b")")[2].split()[:3]
                if state != b"Z":  # in a container with no init, the dead stay listed
                    groups.add(int(group))
    return groups
