"""Start-up, and how time and memory grow with the input."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import SAMEBYTES, cost_of

FRAGMENT = '{"source":"App::Part%d","content":"Answer in one short paragraph."}'

# The command, the usual count, and the text around and for each item.
SHAPES = {
    "Many keys": ("fingerprint", 100_000, "{", '"key%d":1', "}"),
    "A long array": ("fingerprint", 300_000, "[", "%d.5", "]"),
    "A long string": ("fingerprint", 500_000, '"', "caf\\u00e9 %d\\n", '"'),
    "Many fragments": ("chain", 20_000, '{"fragments":[', FRAGMENT, "]}"),
}


def import_milliseconds():
    program = "from time import perf_counter as now; t = now(); import samebytes; print(now() - t)"
    runs = [subprocess.check_output([sys.executable, "-c", program]) for _ in range(15)]
    return min(map(float, runs)) * 1000


def write(path, count, start, item, end):
    # A piece at a time, because a child's peak memory starts from its parent's.
    with path.open("w") as file:
        file.write(start + item % 0)
        file.writelines("," + item % number for number in range(1, count))
        file.write(end)


with TemporaryDirectory() as folder:
    path = Path(folder, "input.json")
    path.write_text("{}")
    idle = cost_of(*SAMEBYTES, "fingerprint", path, runs=9)
    print(f"import samebytes: {import_milliseconds():.0f} ms")
    print(f"samebytes fingerprint on {{}}: {idle.seconds * 1000:.0f} ms, {idle.megabytes:.0f} MB\n")
    print("| Input | Size | Time | Memory | Ten times the items: size | time | memory |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name, (command, count, *texts) in SHAPES.items():
        rows = []
        for scale in (1, 10):
            write(path, count * scale, *texts)
            cost = cost_of(*SAMEBYTES, command, path)
            extra = cost.seconds - idle.seconds, cost.megabytes - idle.megabytes
            rows.append((path.stat().st_size / 1e6, *extra))
        size, seconds, megabytes = rows[0]
        growth = " | ".join(f"{big / small:.1f}" for small, big in zip(*rows, strict=True))
        print(f"| {name} | {size:.1f} MB | {seconds:.2f} s | {megabytes:.0f} MB | {growth} |")
