"""What a report says of its failures: notices, known faults and witnesses.

The catalogue of faults is slow to build, so it is imported only when something has failed.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from samebytes.validator.report.document import Judged
from samebytes.validator.report.witness_notes import Note, note_of
from samebytes.validator.trials import Judge, Trial


@dataclass
class Findings:
    notices: list[str] = field(default_factory=list)
    faults: set[str] = field(default_factory=set)
    witnesses: list[Note] = field(default_factory=list)

    def explain(
        self,
        judge: Judge,
        failures: Sequence[Judged],
        trials: Sequence[Trial],
        large: Sequence[Trial] = (),
        *,
        suspects: Collection[str] = (),
        seconds: float = 0,
        seeks_witnesses: bool = True,
    ) -> None:
        """Give each failure's result its faults or its witness. The rest is as for `explain`."""
        if any(not result["faults"] for _, result in failures):
            from samebytes.validator.explanation import explain

            settled = {t.key for t, result in failures if result["faults"] or not seeks_witnesses}
            suspects = {*suspects, *self.faults}
            notices, causes, witnesses = explain(judge, trials, large, settled, suspects, seconds)
            self.notices = self.notices or notices
            results = defaultdict(list)  # a few vectors repeat an input on purpose
            for trial, result in failures:
                results[trial.key].append(result)
                result["faults"] = result["faults"] or list(causes.get(trial.key, ()))
            for witness in witnesses:
                led_here = [result for trial in witness.failures for result in results[trial.key]]
                for result in led_here:
                    result.setdefault("witness", len(self.witnesses))
                ids = list(dict.fromkeys(result["id"] for result in led_here))
                self.witnesses.append(note_of(witness, ids, judge.conditions, judge.target.secrets))
        self.faults.update(name for _, result in failures for name in result["faults"])

    def as_members(self, language: str | None) -> dict[str, Any]:
        """With what the catalogue says of the faults, so that a report can be read without it."""
        notes, recipe = {}, None
        if self.faults:
            from samebytes.faults.entries.recipes import RECIPES, recipe_behind

            notes = {name: _note(name) for name in sorted(self.faults)}
            possible = [recipe.name for recipe in RECIPES if language in (None, recipe.language)]
            recipe = found if (found := recipe_behind(list(notes))) in possible else None
        members = {"notices": self.notices, "faults": notes, "recipe": recipe}
        return members | {"witnesses": self.witnesses}


def _note(name: str) -> dict[str, Any]:
    from samebytes.faults.entries.catalogue import FAULTS
    from samebytes.validator.causes import alters_ordinary_input

    fault = FAULTS[name]
    return {
        "cause": fault.cause,
        "clause": fault.clause,
        "scope": fault.scope,
        "fixes": dict(fault.fixes),
        "origin": fault.origin,
        "ordinary": alters_ordinary_input(name),
    }
