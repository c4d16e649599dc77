"""Prints how fast `verify` and `cache` read a log, in how much memory, and what recording costs.

Speeds are by CPU time and leave out start-up, which is measured on a log of one call.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2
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
    return path.stat().st_size


def measure(command, path):
    done = subprocess.run(
        [sys.executable, "-c", MEASURED, command, "--jsonl", path], capture_output=True, text=True
    )
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    seconds, peak = done.stderr.split()
    return float(seconds), int(peak)


def reading(folder):
    print("| Command | Log | Size, MB | CPU, s | MB/s | Peak memory, MB |")
    print("|---|---|--:|--:|--:|--:|")
    log = folder / "log.jsonl"
    write_log(log, conversations(1))
    start_up = {command: measure(command, log)[0] for command in ("verify", "cache")}
    for bodies, commands in ((conversations, ("verify", "cache")), (timestamps, ("cache",))):
        for calls in (CALLS, 10 * CALLS):
            size = write_log(log, bodies(calls)) / 1e6
            for command in commands:
                seconds, peak = measure(command, log)
                speed = size / (seconds - start_up[command])
                memory = f"{peak / 1e6:.0f}" if peak else "-"
                kind = "every call breaks" if bodies is timestamps else "intact"
                cells = f"{size:.0f} | {seconds:.2f} | {speed:.0f} | {memory}"
                print(f"| `{command}` | {calls:,} calls, {kind} | {cells} |")


def call_time(client, body):
    start = time.thread_time()
    client.post("http://localhost/v1/messages", content=body)
    return time.thread_time() - start


def recording(folder):
    def answer(_request):
        return httpx2.Response(200, content=iter([b'{"model":"m","usage":{"input_tokens":1}}']))

    print("\n| Recorder, to a file | Body, KB | CPU added to a call, ms |")
    print("|---|--:|--:|")
    for scale in (1, 10):
        body = json.dumps(request(20 * scale, 80 * scale, 800)).encode()
        for keep_body in (False, True):
            plain, watched = (httpx2.Client(transport=httpx2.MockTransport(answer)) for _ in "ab")
            samebytes.Recorder(folder / "recorded.jsonl", keep_body).attach(watched)
            added = [call_time(watched, body) - call_time(plain, body) for _ in range(200 // scale)]
            median = statistics.median(added) * 1e3
            print(f"| `keep_body={keep_body}` | {len(body) / 1e3:.0f} | {median:.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        reading(Path(scratch))
        recording(Path(scratch))
