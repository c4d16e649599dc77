"""Runs the kit on the sets in this folder, which were written without sight of it.

docs/evidence.md reports the totals. Name sets to run only those: keys, check, audit.
"""

import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PYTHON = sys.executable
# The set's Gemini keys take a body alone, so this puts the URL, which names the model, before each.
WITH_URL = """
import json, sys, cache_keys
key = cache_keys.KEYS[sys.argv[1]]["key"]
for line in map(json.loads, sys.stdin.buffer):
    print(line["url"], key(json.dumps(line["body"]).encode()), flush=True)
"""


def entries(*program):
    return json.loads(subprocess.check_output([*program, "--list"], cwd=HERE))


def samebytes(name, *arguments):
    command = [PYTHON, "-m", "samebytes", name, "--json", *arguments]
    done = subprocess.run(command, cwd=HERE, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{arguments}: {done.stderr}")
    return done.returncode, json.loads(done.stdout)


def keys():
    right = {True: [], False: []}
    for entry in entries(PYTHON, "cache_keys.py"):
        script = ["-c", WITH_URL] if entry["api"] == "gemini" else ["cache_keys.py"]
        _, report = samebytes("keys", "--api", entry["api"], "--", PYTHON, *script, entry["name"])
        places = [each["pointer"] for each in report["findings"] if each["kind"] == "collision"]
        right[entry["sound"]].append(entry["sound"] != bool(places))
        print(f"{entry['name']}: {len(places)} collisions", *places[:3], flush=True)
    found, passed = (f"{sum(right[sound])} of {len(right[sound])}" for sound in (False, True))
    return f"keys found a collision in {found} unsound keys, and none in {passed} sound ones"


def check():
    caught, shown, mistakes = 0, 0, entries(PYTHON, "mistakes.py")
    assert samebytes("check", "--", PYTHON, "mistakes.py", "none")[1]["conforms"]
    for entry in mistakes:
        status, report = samebytes("check", "--", PYTHON, "mistakes.py", entry["name"])
        failures = [result for result in report["results"] if result["verdict"] != "pass"]
        told = [each for each in failures if each["faults"] or "witness" in each]
        caught += status
        shown += status and len(told) >= 0.9 * len(failures)
        causes = sorted({name for each in failures for name in each.get("faults", ())})
        print(f"{entry['name']}: {len(failures)} failures, {len(told)} shown", *causes, flush=True)
    return f"check caught {caught} of {len(mistakes)}, and gave {shown} a cause or a witness"


def audit():
    calls, explained = 0, 0
    for program in ((PYTHON, "wrong_services.py"), ("node", "wrong_services.mjs")):
        for entry in entries(*program):
            _, report = samebytes("audit", "--", *program, entry["name"])
            rows = report["rows"]
            assert all(row["verdict"] != "match" for row in rows), entry["name"]
            calls += len(rows)
            print(f"{entry['name']}: {entry['description']}", flush=True)
            for row in rows:
                causes = [*row.get("slips", ()), *row.get("faults", ())]
                explained += bool(causes)
                print("   ", *causes, *(each["pointer"] for each in row["differences"][:4]))
    return f"audit flagged all {calls} calls, and said what was hashed for {explained}"


if __name__ == "__main__":
    sets = {function.__name__: function for function in (keys, check, audit)}
    print(*[sets[name]() for name in sys.argv[1:] or sets], sep="\n")
