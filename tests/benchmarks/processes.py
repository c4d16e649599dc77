"""Timing a command as its user would meet it."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

SAMEBYTES = [sys.executable, "-m", "samebytes"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(*command, runs=3):
    """The best of a few runs: the time from start to exit, and the peak resident memory."""
    costs = []
    for _ in range(runs):
        started = time.perf_counter()
        with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) == 0, command
        costs.append(Cost(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6))
    return min(costs)
