"""Prints the loss that `samebytes cache` reports beside the true one, from a real llama.cpp server.

The true loss is what a second run, with the varying text held fixed, reads beyond the first.
Exit status 1 means that some loss is more than 15% off.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import server
from scenarios import FAULTY, HEALTHY

TOLERANCE = 0.15


def summary_of(url, calls):
    server.empty_cache(url)
    log = ""
    for path, body, session in calls:
        usage = server.post(url + path, body)["usage"]
        log += json.dumps({"url": url + path, "body": body, "session": session, "usage": usage})
        log += "\n"
    command = [sys.executable, "-m", "samebytes", "cache", "--json", "-"]
    done = subprocess.run(command, input=log, stdout=subprocess.PIPE, text=True)
    return json.loads(done.stdout)["summary"]


def is_right(title, summary, true):
    reported = sum(loss["tokens"] for loss in summary["losses"])
    causes = ", ".join(f"`{cause}`" for cause in summary["causes"])
    error = f"{reported / true - 1:+z.0%}" if true else ""
    print(f"| {title} | {causes} | {true:,} | {reported:,} | {error} |", flush=True)
    return abs(reported - true) <= TOLERANCE * true


def main():
    results = []
    with TemporaryDirectory() as folder, server.running(Path(folder)) as url:
        print("| Scenario | Cause | True loss | Reported | Error |\n|---|---|--:|--:|--:|")
        for title, calls in FAULTY.items():
            varied, fixed = summary_of(url, calls(lambda n: n)), summary_of(url, calls(lambda _: 0))
            true = fixed["tokens"]["cached"] - varied["tokens"]["cached"]
            results.append(is_right(title, varied, true))
        for title, calls in HEALTHY.items():
            results.append(is_right(title, summary_of(url, calls()), 0))
    print(f"\n{sum(results)} of {len(results)} are within {TOLERANCE:.0%}.")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
