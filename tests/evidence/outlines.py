"""How often `cache` says the same from outlines as from bodies, on the logs that are named.

Each line of a log is a JSON object whose `body` is the text that was sent.
"""

import json
import subprocess
import sys
from pathlib import Path

import samebytes


def rows(records):
    command = [sys.executable, "-m", "samebytes", "cache", "--jsonl", "-"]
    log = "".join(json.dumps(record) + "\n" for record in records)
    printed = subprocess.run(command, input=log, stdout=subprocess.PIPE, text=True).stdout
    return list(map(json.loads, printed.splitlines()))


def outlined(record):
    body = record["body"]
    outline = samebytes.outline_json(body, "a key")
    return record | {
        "body": None,
        "request_fp": samebytes.fingerprint_json(body),
        "outline": outline,
    }


pairs, sizes = [], []
for path in sys.argv[1:]:
    bodies = list(map(json.loads, Path(path).read_text(encoding="utf-8").splitlines()))
    outlines = list(map(outlined, bodies))
    pairs += zip(rows(bodies), rows(outlines), strict=True)
    for body, record in zip(bodies, outlines, strict=True):
        sizes.append((len(body["body"].encode()), len(samebytes.canonicalize(record["outline"]))))

for member in ("verdict", "causes"):
    same = sum(one[member] == other[member] for one, other in pairs)
    print(f"{member}: the same for {same} of {len(pairs)} calls")
hits = [row for pair in pairs for row in pair if row["outcome"] == "hit"]
print(f"hits with a cause: {sum(bool(row['causes']) for row in hits)} of {len(hits)}")
for least in (0, 2000):
    body, outline = map(sum, zip(*(each for each in sizes if each[0] > least), strict=True))
    print(f"outlines of bodies over {least} bytes: {outline / body:.1%} of their size")
