"""`check` and `fuzz` against the JavaScript starter."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import SAMEBYTES, cost_of

FILTER = """import { readFileSync } from "node:fs";
import { canonicalize } from "./llm-fingerprint.js";
process.stdout.write(canonicalize(readFileSync(0)));
"""

if not (shutil.which("node") and shutil.which("npm")):
    print("Skipped: this benchmark needs Node.")
    sys.exit()

with TemporaryDirectory() as folder:
    subprocess.run([*SAMEBYTES, "init", "javascript", folder], check=True, capture_output=True)
    subprocess.run(["npm", "install", "--omit=dev"], cwd=folder, check=True, capture_output=True)
    Path(folder, "filter.js").write_text(FILTER)
    adapter = ["--", "node", Path(folder, "adapter.js")]
    one_each = ["--raw", "canonicalize", "--", "node", Path(folder, "filter.js")]

    fuzzed = 10_000
    vectors = cost_of(*SAMEBYTES, "check", "--strict", "--skip", "probes", *adapter, runs=5)
    documents = cost_of(*SAMEBYTES, "fuzz", "--seed", 1, "--count", fuzzed, *adapter, runs=2)
    jobs = ["--jobs", os.cpu_count()]
    together = cost_of(*SAMEBYTES, "check", "--strict", *jobs, *one_each, runs=1)
    whole = cost_of(*SAMEBYTES, "check", "--strict", *adapter, runs=5)
    apart = cost_of(*SAMEBYTES, "check", "--strict", *one_each, runs=1)
    numbers = cost_of(*SAMEBYTES, "fuzz", "--seed", 1, "--numbers", 10**6, *adapter, runs=1)

print("| Run | Time | Memory |\n|---|--:|--:|")
for name, cost in {
    "`check`, all five operations through the adapter": whole,
    "The same with `--skip probes`": vectors,
    "`check --raw canonicalize`, one process a vector": apart,
    f"The same with `--jobs {jobs[1]}`": together,
    f"`fuzz --count {fuzzed}`": documents,
    "`fuzz --numbers 1000000`": numbers,
}.items():
    print(f"| {name} | {cost.seconds:.2f} s | {cost.megabytes:.0f} MB |")
print(f"\nOne process a vector takes {apart.seconds / whole.seconds:.0f} times as long.")
print(f"{jobs[1]} jobs are {apart.seconds / together.seconds:.1f} times as fast as one.")
print(f"`fuzz` tries {fuzzed / documents.seconds:,.0f} inputs a second.")
