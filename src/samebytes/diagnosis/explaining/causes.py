"""The causes of a run's mismatches, as rows and summaries give them."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Any

from samebytes.diagnosis.explaining.slips import SLIPS

if TYPE_CHECKING:
    from samebytes.diagnosis.explaining.proof import Explanation

OUR_LIMITS = ("too-deep", "too-large")  # another implementation may accept these


def is_safe_to_show(unexplained: str) -> bool:
    """A service may log the wrong variable, and many API keys are bare hex or base64."""
    return re.fullmatch("sha256:[0-9a-fA-F]{64}", unexplained) is not None


class Causes:
    def __init__(self) -> None:
        self._undiagnosed = self._unexplained = self._excused = 0
        self._faults: Counter[str] = Counter()
        self._slips: Counter[str] = Counter()

    def excused(self, faults: tuple[str, ...]) -> dict[str, Any]:
        self._excused += 1
        return {"verdict": "match", "faults": list(faults), "excused": True}

    def mismatch(self, found: "Explanation | None", diagnosed: bool) -> dict[str, Any]:
        """Counts one mismatch, and gives the members of its row."""
        if found is None:
            self._undiagnosed += not diagnosed
            self._unexplained += diagnosed
            return {"verdict": "mismatch", "faults": [], "slips": [], "diagnosed": diagnosed}
        self._faults.update(found.faults)
        self._slips.update(found.slips)
        return {
            "verdict": "mismatch",
            "differences": [{"pointer": at, "kind": kind} for at, kind in found.differences],
            "faults": list(found.faults),
            "slips": list(found.slips),
            "diagnosed": True,
            **({} if found.part is None else {"part": found.part}),
        }

    def summary(self, language: str | None = None) -> dict[str, Any]:
        faults, recipe = {}, None
        if self._faults:  # a log that is right need not wait for the catalogue
            from samebytes.faults.entries.catalogue import FAULTS
            from samebytes.faults.entries.recipes import RECIPES, recipe_behind

            faults = {
                name: {"calls": n, "cause": FAULTS[name].cause, "fixes": dict(FAULTS[name].fixes)}
                for name, n in self._faults.most_common()
            }
            recipe = recipe_behind(faults)
            language = next((each.language for each in RECIPES if each.name == recipe), language)
        return {
            "faults": faults,
            "slips": {s: {"calls": n, "cause": SLIPS[s]} for s, n in self._slips.most_common()},
            "recipe": recipe,
            "language": language,
            "undiagnosed": self._undiagnosed,
            "unexplained": self._unexplained,
            "excused": self._excused,
        }
