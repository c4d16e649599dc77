"""The causes of a run's mismatches, as rows and summaries give them."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Any

from samebytes.values.user_data import without_user_names

if TYPE_CHECKING:
    from samebytes.diagnosis.explanation import Explanation

OUR_LIMITS = ("too-deep", "too-large")  # another implementation may accept these


def is_safe_to_show(unexplained: str) -> bool:
    """A service may log the wrong variable, and many API keys are bare hex or base64."""
    return re.fullmatch("sha256:[0-9a-fA-F]{64}", unexplained) is not None


def shown_pointer(pointer: str, show_text: bool) -> str:
    """The plain names in a request's own metadata are shown: the service's code chose them."""
    rest = pointer.removeprefix("/metadata") if pointer.startswith("/metadata/") else pointer
    return pointer if show_text else pointer.removesuffix(rest) + without_user_names(rest)


class Causes:
    def __init__(self, show_text: bool) -> None:
        self._show_text = show_text
        self._undiagnosed = self._unexplained = self._excused = 0
        self._faults: Counter[str] = Counter()
        self._kinds: Counter[str] = Counter()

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
        self._kinds.update(found.kinds)
        return {
            "verdict": "mismatch",
            "differences": [
                {"pointer": shown_pointer(pointer, self._show_text), "kind": kind}
                for pointer, kind in found.differences
            ],
            "faults": list(found.faults),
            "slips": list(found.kinds),
            "diagnosed": True,
            **({"part": shown_pointer(found.part, self._show_text)} if found.part else {}),
        }

    def summary(self, language: str | None = None) -> dict[str, Any]:
        faults, kinds, recipe = {}, {}, None
        if self._faults or self._kinds:  # a log that is right need not wait for the catalogue
            from samebytes.diagnosis.explanation import CAUSES
            from samebytes.faults.entries.catalogue import FAULTS
            from samebytes.faults.entries.recipes import RECIPES, recipe_behind

            kinds = {
                name: {"calls": n, "cause": CAUSES[name]} for name, n in self._kinds.most_common()
            }
            faults = {
                name: {"calls": n, "cause": FAULTS[name].cause, "fixes": dict(FAULTS[name].fixes)}
                for name, n in self._faults.most_common()
            }
            recipe = recipe_behind(faults)
            language = next((each.language for each in RECIPES if each.name == recipe), language)
        return {
            "faults": faults,
            "slips": kinds,
            "recipe": recipe,
            "language": language,
            "undiagnosed": self._undiagnosed,
            "unexplained": self._unexplained,
            "excused": self._excused,
        }
