"""Brings the README's counts up to date. `nox -s vectors` runs it."""

import re
from pathlib import Path

from samebytes.faults.entries.catalogue import FAULTS
from samebytes.suite.clauses import clauses
from samebytes.suite.load import load_suite

README = Path(__file__).resolve().parents[2] / "README.md"
COUNTS = re.compile(r"\d+ vectors cover \d+ clauses, and catch each of \d+ ")


def counts():
    vectors = sum(map(len, load_suite().vectors.values()))
    return f"{vectors} vectors cover {len(clauses())} clauses, and catch each of {len(FAULTS)} "


if __name__ == "__main__":
    README.write_bytes(COUNTS.sub(counts(), README.read_text(encoding="utf-8")).encode())
