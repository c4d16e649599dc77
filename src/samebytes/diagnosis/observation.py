"""One answer that an implementation gave, and which faults reproduce it."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import cached_property, lru_cache
from typing import Any

from samebytes.diagnosis.candidates import SPELLING_FAULTS
from samebytes.faults.entries.catalogue import FAULTS, Names, adding, in_order, model_with, step_of
from samebytes.faults.model.implementation import Model
from samebytes.faults.model.perform import perform
from samebytes.faults.model.steps import Refused, Step
from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED

_STEPS = [field.name for field in fields(Model)]
_BROKE = object()  # what the model gives for an input outside an operation's domain


class Observation:
    def __init__(self, op: str, given: Input, outcome: Any) -> None:
        """`outcome` is bytes for canonicalize, str for fingerprint, a JSON value, or REFUSED."""
        self.op, self.input, self.outcome = op, given, outcome
        self._reproduced: dict[Names, bool] = {}

    @cached_property
    def size(self) -> int:
        return len(self.input if isinstance(self.input, bytes) else repr(self.input))

    @property
    def is_wrong(self) -> bool:
        return not self.is_reproduced_by(frozenset())

    def outcome_of(self, model: Model, op: str | None = None) -> Any:
        return _attempt(lambda given: perform(model, op or self.op, given), self.input)

    def text_with(self, faults: Names) -> bytes:
        """What an implementation with these faults would hash, or else answer."""
        op = "text_to_hash" if self.op == "fingerprint" else self.op
        return as_text(self.outcome_of(model_with(faults), op))

    def is_reproduced_by(self, faults: Names) -> bool:
        if faults not in self._reproduced:
            self._reproduced[faults] = bool(self.outcome_of(model_with(faults)) == self.outcome)
        return self._reproduced[faults]

    def fewest(self, faults: Names, kept: Names = frozenset()) -> Names:
        """`faults`, which reproduce the answer, less each one outside `kept` that is not needed."""
        trace = Trace(self, faults)
        idle = {name for name in faults - kept if not trace.would_differ(faults - {name})}
        if self.is_reproduced_by(faults - idle):
            faults -= idle
        for name in reversed(in_order(faults - kept)):
            if self.is_reproduced_by(faults - {name}):
                return self.fewest(faults - {name}, kept)
        return faults


class Trace:
    """What each step of the model was given, and gave, in one run with some faults.

    It shows which other faults would change the run, at far less cost than running with each.
    """

    def __init__(self, observation: Observation, faults: Names) -> None:
        self.faults = faults
        self._calls: dict[str, dict[object, tuple[Any, Any]]] = {}
        model = model_with(faults)
        recording = Model(*(self._recording(step, getattr(model, step)) for step in _STEPS))
        self.outcome = observation.outcome_of(recording)
        self.steps = tuple(self._calls)

    def _recording(self, step: str, function: Step) -> Step:
        def record(argument: Any) -> Any:
            calls = self._calls.setdefault(step, {})
            key = argument if isinstance(argument, str | int | float) else len(calls)
            calls[key] = (argument, REFUSED)  # stands if the step raises
            calls[key] = (argument, result := function(argument))
            return result

        return record

    def would_differ(self, faults: Names, changed: Iterable[str] | None = None) -> bool:
        """Whether a run with these faults would go another way, at one of the `changed` steps."""
        steps = steps_of(faults ^ self.faults) if changed is None else changed
        return any(self._differs(s, step_of(faults, s)) for s in steps if s in self._calls)

    def neighbours(self) -> Iterator[Names]:
        """The sets with one fault more or less, under which the run would go another way."""
        for step in self.steps:
            for faults, function in _one_fault_away(self.faults, step):
                if self._differs(step, function):
                    yield faults

    def _differs(self, step: str, function: Step) -> bool:
        calls = self._calls[step].values()
        return any(_attempt(function, argument) != result for argument, result in calls)


def as_text(outcome: Any) -> bytes:
    if isinstance(outcome, bytes):
        return outcome
    return json.dumps(outcome, sort_keys=True, default=repr).encode()


def steps_of(faults: Names) -> set[str]:
    return {FAULTS[name].change.step for name in faults}


_SEARCHED = [f for f in FAULTS.values() if f.searched and f.name not in SPELLING_FAULTS]
_SEARCHED_AT = {step: [f.name for f in _SEARCHED if f.change.step == step] for step in _STEPS}


@lru_cache(maxsize=4096)
def _one_fault_away(faults: Names, step: str) -> list[tuple[Names, Step]]:
    near = (faults - {n} if n in faults else adding(faults, [n]) for n in _SEARCHED_AT[step])
    return [(each, step_of(each, step)) for each in near]


def _attempt(function: Callable[[Any], Any], argument: Any) -> Any:
    try:
        return function(argument)
    except (Refused, UnicodeError):
        return REFUSED
    except Exception:
        return _BROKE
