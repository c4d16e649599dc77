"""The scoreboard's tables, from the rows of `samebytes matrix --json`."""

from collections import Counter
from typing import NamedTuple

from samebytes.validator.reports.markdown import marked_up_table

SCOPES = {"rfc8785": "RFC 8785", "ruling": "Rulings", "parser": "Parser"}
UNEXPLAINED = "no known cause"


class Score(NamedTuple):
    peer: dict
    row: dict  # of the matrix
    faults: dict  # the report's notes on each fault

    @property
    def title(self):
        return self.row["name"] + ("" if self.peer["claims_rfc8785"] else " †")

    @property
    def is_late(self):
        """Whether it was measured before the catalogue knew it."""
        return "first_run" in self.peer

    @property
    def failures(self):
        groups = (group for name, group in self.row["groups"].items() if name != "probes")
        return [failure for group in groups for failure in group["failures"]]

    def scope(self, name):
        return self.faults[name]["scope"] if name in self.faults else UNEXPLAINED

    def failing(self, scope):
        return sum(scope in map(self.scope, f["faults"] or [None]) for f in self.failures)

    def causes(self, scope):
        counts = Counter(name for failure in self.failures for name in failure["faults"])
        return ", ".join(f"`{n}` ({k})" for n, k in counts.most_common() if self.scope(n) == scope)


def overview(scores):
    columns = [*SCOPES, UNEXPLAINED]
    head = ["Language", "Library", "Conforms", *SCOPES.values(), UNEXPLAINED.capitalize()]
    rows = [
        [s.peer["language"], s.title, "yes" if s.row["conforms"] else "no"]
        + [s.failing(scope) for scope in columns]
        for s in scores
    ]
    return marked_up_table([head, *rows])


def explained(scores):
    wrong = sum(len(score.failures) for score in scores)
    named = wrong - sum(score.failing(UNEXPLAINED) for score in scores)
    share = f" ({1000 * named // wrong / 10:g}%)" if wrong else ""
    return (
        f"The {len(scores)} entries gave {wrong} wrong answers. "
        f"A named cause reproduces {named} of them{share} byte for byte."
    )


def first_runs(scores):
    def share(named, wrong):
        return f"{named} of {wrong} ({100 * named // wrong}%)"

    def fitted(score):
        wrong = [result for result in score.peer["from_hashes"] if result["verdict"] != "pass"]
        return sum(bool(result["faults"]) for result in wrong), len(wrong)

    rows = [(s.row["name"], *s.peer["first_run"], *fitted(s)) for s in scores if s.is_late]
    rows.append(("All", *(sum(row[column] for row in rows) for column in range(1, 5))))
    cells = [[name, share(*counts[:2]), share(*counts[2:])] for name, *counts in rows]
    return marked_up_table([["Library", "First run", "Fitted"], *cells])


def by_cause(scores):
    rows = [[score.title, *map(score.causes, SCOPES)] for score in scores]
    return marked_up_table([["Library", *SCOPES.values()], *rows])


def calls(scores):
    rows = [
        [s.title, f"`{s.peer['package']}`", s.peer["toolchain"], f"`{s.peer['call']}`"]
        for s in scores
    ]
    return marked_up_table([["Library", "Package", "Toolchain", "Call"], *rows])


def sections(scores, missing):
    parts = [
        "## Results",
        f"Vectors failed, by the kind of cause, in suite {scores[0].row['suite']['version']}."
        " † marks an entry that never claimed RFC 8785.",
        overview(scores),
        *(f"Not run: {title}, because {why}." for title, why in missing.items()),
        f"{explained(scores)} That share is fitted: the catalogue was written from these entries.",
        "## Failures explained at first sight",
        "Wrong answers that got a cause from hashes alone. The first run is that of samebytes 1.0"
        " and suite 1.0.0, which had not met these libraries: it is the only figure here that is"
        " out of sample. The fitted one is today's, with their faults in the catalogue.",
        first_runs(scores),
        "## Causes",
        "With the number of vectors that each spoils. [Known faults](faults.md) has the fixes.",
        by_cause(scores),
        "## What was run",
        calls(scores),
    ]
    return "\n\n".join(parts)
