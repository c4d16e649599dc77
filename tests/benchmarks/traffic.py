"""Prints how fast `verify`, `cache` and `drift` read a log, and in how much memory.

An argument names the Python of another installation, which then reads the same logs in turn with
this one. Speeds are by CPU time and leave out start-up.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from workloads import request

import samebytes

CALLS = 150
SMALL_CALLS = 1500
ROUNDS = 3
# The command's own process reports on itself. A first run, on a short log, pays for the imports.
# Windows has no `resource`, and so no memory figure.
MEASURED = """
import contextlib, sys, time
from samebytes.cli import main

command, short, *logs = sys.argv[1:]
for paths in ([short] * len(logs), logs):
    sys.argv[1:] = [command, "--jsonl", *paths]
    start = time.process_time()
    try:
        main()
    except SystemExit as stop:
        if stop.code not in (0, 1):
            raise
seconds, peak = time.process_time() - start, 0
with contextlib.suppress(ImportError):
    import resource
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
print(seconds, peak, file=sys.stderr)
"""
BODY = request(tools=20, messages=80, message_size=800)
SMALL_BODY = request(tools=0, messages=19, message_size=50)


def conversations(calls, body=BODY, first=71):
    """Each has ten calls and grows by two messages a call. No two share a message."""
    for number in range(calls):
        session, turn = divmod(number, 10)
        text = json.dumps(body | {"messages": body["messages"][: first + 2 * turn]})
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


def measure(python, command, *paths):
    arguments = [python, "-c", MEASURED, command, *paths]
    done = subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, peak = done.stderr.split()
    return float(seconds), int(peak)


def print_row(command, kind, logs, short, other, rounds):
    pythons = [sys.executable, *other]
    turns = [[measure(python, command, short, *logs) for python in pythons] for _ in range(rounds)]
    (seconds, peak), *theirs = map(min, zip(*turns, strict=True))
    size = sum(log.stat().st_size for log in logs) / 1e6
    cells = [f"`{command}`", kind, f"{size:.0f}", f"{size / seconds:.0f}"]
    cells.append(f"{peak / 1e6:.0f}" if peak else "-")
    for their_seconds, _ in theirs:
        cells += [f"{size / their_seconds:.0f}", f"{their_seconds / seconds:.2f}"]
    print(f"| {' | '.join(cells)} |", flush=True)


def reading(folder, other):
    more = " The other release, MB/s | Ratio |" * len(other)
    print(f"| Command | Log | Size, MB | MB/s | Peak memory, MB |{more}")
    print("|---|---|--:|--:|--:|" + "--:|--:|" * len(other))
    short, intact, broken, small, long = (folder / f"{number}.jsonl" for number in range(5))
    write_log(short, timestamps(2))
    write_log(intact, conversations(CALLS))
    write_log(broken, timestamps(CALLS))
    write_log(small, conversations(SMALL_CALLS, SMALL_BODY, first=1))
    write_log(long, timestamps(10 * CALLS))
    runs = [
        ("verify", f"{CALLS} calls", [intact], ROUNDS),
        ("verify", f"{SMALL_CALLS:,} small calls", [small], ROUNDS),
        ("cache", f"{CALLS} calls, intact", [intact], ROUNDS),
        ("cache", f"{CALLS} calls, every one breaks", [broken], ROUNDS),
        ("cache", f"{SMALL_CALLS:,} small calls, intact", [small], ROUNDS),
        ("drift", f"{CALLS} calls twice, none changed", [intact, intact], 1),
        ("drift", f"{CALLS} calls twice, all changed", [intact, broken], 1),
        ("verify", f"{10 * CALLS:,} calls", [long], 1),
        ("cache", f"{10 * CALLS:,} calls, every one breaks", [long], 1),
    ]
    for command, kind, logs, rounds in runs:
        print_row(command, kind, logs, short, other, rounds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        reading(Path(scratch), sys.argv[1:])
