"""One observed answer, and the questions that the search asks of it."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import product
from typing import Any

from samebytes._fast import canonicalize_json, fingerprint_json
from samebytes.faults.entries.catalogue import FAULTS, Names, adding, in_order, model_with, step_of
from samebytes.faults.model.implementation import Model
from samebytes.faults.model.perform import perform
from samebytes.faults.model.steps import Refused, Step
from samebytes.reference.errors import InputError
from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED

_STEPS = [field.name for field in fields(Model)]
_SEARCHED = [fault for fault in FAULTS.values() if fault.searched]
_SIGNS = {fault.name: re.compile(fault.sign) for fault in _SEARCHED if fault.sign}
_ON_STEP = {
    step: [f.name for f in _SEARCHED if f.change.step == step and not f.sign] for step in _STEPS
}
_QUICKLY = {"canonicalize": canonicalize_json, "fingerprint": fingerprint_json}
_NO_ANSWER = object()  # the model broke, on input outside an operation's domain


@dataclass
class Work:
    """A count that stands in for a clock, so that results repeat. A unit is near a microsecond."""

    spent: int = 0
    limit: float = math.inf

    @property
    def is_spent(self) -> bool:
        return self.spent >= self.limit


class Trace:
    """What each step was given, and gave, in one run of a model."""

    def __init__(self, case: "Evidence", names: Names) -> None:
        self.names = names
        self.work = case.work
        self.calls: dict[str, dict[Any, tuple[Any, Any]]] = {}
        model = model_with(names)
        self.outcome = case.perform(Model(*(self._spy(s, getattr(model, s)) for s in _STEPS)))
        self.work.spent += 20 + case.cost

    def _spy(self, step: str, function: Step) -> Step:
        def spy(argument: Any) -> Any:
            calls = self.calls.setdefault(step, {})
            key = argument if isinstance(argument, str | int | float) else len(calls)
            calls[key] = (argument, REFUSED)  # stands if the step raises
            calls[key] = (argument, result := function(argument))
            return result

        return spy

    def is_altered(self, model: Model, steps: Iterable[str]) -> bool:
        """Whether a model that differs in these steps would have run any differently."""
        return any(self._differs(s, getattr(model, s)) for s in steps if s in self.calls)

    def _differs(self, step: str, function: Step) -> bool:
        for argument, result in self.calls[step].values():
            self.work.spent += 2
            if _attempt(function, argument) != result:
                return True
        return False

    def moves(self) -> Iterator[Names]:
        """The sets of faults, one addition or removal away, under which the run would differ."""
        for step in self.calls:
            for names, function in _neighbours(self.names, step):
                if self.work.is_spent:
                    return
                if self._differs(step, function):
                    yield names


@lru_cache(maxsize=4096)
def _neighbours(names: Names, step: str) -> list[tuple[Names, Step]]:
    near = [names - {name} if name in names else adding(names, [name]) for name in _ON_STEP[step]]
    return [(some, step_of(some, step)) for some in near]


class Evidence:
    def __init__(self, op: str, given: Input, outcome: Any, work: Work) -> None:
        self.op, self.given, self.outcome, self.work = op, given, outcome, work
        self.cost = _cost(given)
        self.is_wrong = bool(self._right() != outcome)
        self._reproduced: dict[Names, bool] = {frozenset(): not self.is_wrong}

    def _right(self) -> Any:
        if self.op not in _QUICKLY or not isinstance(self.given, bytes):
            return self.perform(model_with(frozenset()))
        with suppress(InputError):
            return _QUICKLY[self.op](self.given)
        return REFUSED

    def perform(self, model: Model) -> Any:
        self.work.spent += self.cost
        with suppress(Exception):
            return perform(model, self.op, self.given)
        return _NO_ANSWER

    def is_reproduced_by(self, names: Names) -> bool:
        if names not in self._reproduced:
            self._reproduced[names] = bool(self.perform(model_with(names)) == self.outcome)
        return self._reproduced[names]

    def shaped(self, names: Names) -> list[Names]:
        """`names`, with the faults that the look of a fingerprint gives away, each way possible."""
        if self.op != "fingerprint" or not isinstance(self.outcome, str):
            return [names]
        shown = [name for name, sign in _SIGNS.items() if sign.search(self.outcome[:200])]
        choices: dict[object, list[str]] = {}
        for name in shown:
            change = FAULTS[name].change
            choices.setdefault(name if change.wraps else change.step, []).append(name)
        return [adding(names, chosen) for chosen in product(*choices.values())]

    def fewest(self, names: Names, kept: Names = frozenset()) -> Names:
        """`names`, which reproduce the answer, less each one outside `kept` that is not needed."""
        if len(names) == 1 and self.is_wrong:
            return names
        trace = Trace(self, names)
        idle = {
            name
            for name in names - kept
            if not trace.is_altered(model_with(names - {name}), [FAULTS[name].change.step])
        }
        if idle and self.is_reproduced_by(names - idle):
            names -= idle
        while True:
            before = names
            for name in reversed(in_order(names - kept)):
                if self.is_reproduced_by(names - {name}):
                    names -= {name}
            if names == before:
                return names


def _attempt(function: Callable[[Any], Any], argument: Any) -> Any:
    try:
        return function(argument)
    except (Refused, UnicodeError):
        return REFUSED
    except Exception:
        return _NO_ANSWER


def _cost(given: Input) -> int:
    if isinstance(given, bytes):
        return 20 + 2 * sum(map(given.count, b",:[{")) + len(given) // 20
    with suppress(RecursionError):
        return 20 + len(repr(given)) // 30
    return 20
