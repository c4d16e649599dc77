"""Prints how fast `verify`, `cache` and `drift` read a log, and in how much memory.

Speeds are by CPU time and leave out start-up, which is measured on a log of one call.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from workloads import request

import samebytes

CALLS = 300
# The command's own process reports on itself. Windows has no `resource`, and so no memory figure.
MEASURED = """
import atexit, sys, time
from samebytes.cli import main

def report():
    peak = 0
    if sys.platform != "win32":
        import resource
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak *= 1 if sys.platform == "darwin" else 1024
    print(time.process_time(), peak, file=sys.stderr)

atexit.register(report)
main()
"""
BODY = request(tools=20, messages=80, message_size=800)


def conversations(calls):
    """Each has ten calls and grows by two messages a call. No two share a message."""
    for number in range(calls):
        session, turn = divmod(number, 10)
        text = json.dumps(BODY | {"messages": BODY["messages"][: 71 + 2 * turn]})
        text = text.replace('"text": "', f'"text": "{session} ')
        yield session, text.replace('"toolu_', f'"toolu_{session}')


def timestamps(calls):
    """The same with a new system prompt each time, so that every call breaks the prefix."""
    for number, (session, text) in enumerate(conversations(calls)):
        yield session, text.replace('"system": "', f'"system": "It is {number} o\'clock. ')


def write_log(path, bodies):
    with path.open("w") as file:
        for session, text in bodies:
            record = {"request_fp": samebytes.fingerprint_json(text), "session": str(session)}
            print(json.dumps(record | {"body": text}), file=file)


def measure(command, *paths):
    arguments = [sys.executable, "-c", MEASURED, command, "--jsonl", *paths]
    done = subprocess.run(arguments, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    seconds, peak = done.stderr.split()
    return float(seconds), int(peak)


def reading(folder):
    print("| Command | Log | Size, MB | CPU, s | MB/s | Peak memory, MB |")
    print("|---|---|--:|--:|--:|--:|")
    intact, broken = folder / "intact.jsonl", folder / "broken.jsonl"
    runs = [
        ("verify", "intact", [intact]),
        ("cache", "intact", [intact]),
        ("cache", "every call breaks", [broken]),
        ("drift", "twice, none changed", [intact, intact]),
        ("drift", "twice, all changed", [intact, broken]),
    ]
    start_up = {}
    for calls in (1, CALLS, 10 * CALLS):
        write_log(intact, conversations(calls))
        write_log(broken, timestamps(calls))
        for command, kind, logs in runs:
            seconds, peak = measure(command, *logs)
            if calls == 1:
                start_up[command] = seconds
                continue
            size = sum(log.stat().st_size for log in logs) / 1e6
            speed = size / (seconds - start_up[command])
            memory = f"{peak / 1e6:.0f}" if peak else "-"
            cells = f"{size:.0f} | {seconds:.2f} | {speed:.0f} | {memory}"
            print(f"| `{command}` | {calls:,} calls, {kind} | {cells} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        reading(Path(scratch))
