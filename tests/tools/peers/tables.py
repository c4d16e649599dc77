"""The scoreboard's tables, from the rows of `samebytes matrix --json`."""

from collections import Counter
from typing import NamedTuple

from samebytes.reports.markdown import marked_up_table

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


def by_cause(scores):
    rows = [[score.title, *map(score.causes, SCOPES)] for score in scores]
    return marked_up_table([["Library", *SCOPES.values()], *rows])


def sections(scores, missing):
    parts = [
        "## Results",
        f"Vectors failed, by the kind of cause, in suite {scores[0].row['suite']['version']}."
        " † marks an entry that never claimed RFC 8785.",
        overview(scores),
        *(f"Not run: {title}, because {why}." for title, why in missing.items()),
        f"{explained(scores)} That share is fitted: the catalogue was written from these entries.",
        "## Causes",
        "With the number of vectors that each spoils."
        " [Known faults](reference/faults.md) has the fixes.",
        by_cause(scores),
    ]
    return "\n\n".join(parts)
