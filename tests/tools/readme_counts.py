"""Brings the README's counts up to date. `nox -s vectors` runs it."""

import re
from pathlib import Path

from samebytes.faults.entries.catalogue import FAULTS
from samebytes.suite.clauses import clauses
from samebytes.suite.load import load_suite
from samebytes.suite.pairs import APIS, load_pairs

README = Path(__file__).resolve().parents[2] / "README.md"
COUNTS = re.compile(r"\d+ vectors and [\d,]+ pairs of requests cover \d+ clauses, and catch \d+ ")


def counts():
    vectors = sum(map(len, load_suite().vectors.values()))
    pairs = sum(len(load_pairs(api)) for api in APIS)
    covered = f"cover {len(clauses())} clauses, and catch {len(FAULTS)} "
    return f"{vectors} vectors and {pairs:,} pairs of requests {covered}"


if __name__ == "__main__":
    README.write_bytes(COUNTS.sub(counts(), README.read_text(encoding="utf-8")).encode())
