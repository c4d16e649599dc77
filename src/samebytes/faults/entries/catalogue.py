"""Every known fault by name, and the model of an implementation that has some of them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from samebytes.faults.entries import (
    altered_text,
    altered_values,
    categories,
    chains,
    comparisons,
    decoding,
    escaping,
    hashing,
    key_order,
    layout,
    number_format,
    number_values,
    parsing,
)
from samebytes.faults.entries.fault import Fault
from samebytes.faults.model.implementation import Model
from samebytes.faults.model.steps import Step

TOPICS: dict[str, list[Fault]] = {
    "Key order": key_order.ENTRIES,
    "Number format": number_format.ENTRIES,
    "Number values": number_values.ENTRIES,
    "Strings": escaping.ENTRIES,
    "Layout": layout.ENTRIES,
    "Lost and altered values": altered_values.ENTRIES,
    "Altered text": altered_text.ENTRIES,
    "Parsing": parsing.ENTRIES,
    "Decoding": decoding.ENTRIES,
    "The hash": hashing.ENTRIES,
    "Categories": categories.ENTRIES,
    "Chains": chains.ENTRIES,
    "Comparing chains": comparisons.ENTRIES,
}
FAULTS: dict[str, Fault] = {fault.name: fault for topic in TOPICS.values() for fault in topic}
RANK = {name: rank for rank, name in enumerate(FAULTS)}

Names = frozenset[str]

_RIGHT = Model()
_OF_STEP = {
    step: frozenset(name for name, fault in FAULTS.items() if fault.change.step == step)
    for step in {fault.change.step for fault in FAULTS.values()}
}


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(names, key=RANK.__getitem__))


@lru_cache(maxsize=len(FAULTS))
def conflicting(name: str) -> Names:
    """The faults that cannot stand beside this one, because they replace the same step."""
    step, _, wraps = FAULTS[name].change
    same_step = (f for f in FAULTS.values() if f.change.step == step and f.name != name)
    return frozenset(f.name for f in same_step if not (wraps or f.change.wraps))


def adding(names: Names, more: Iterable[str]) -> Names:
    """`names` and `more`, where a later fault takes the place of one that it conflicts with."""
    for name in more:
        names = names - conflicting(name) | {name}
    return names


@lru_cache(maxsize=4096)
def model_with(names: Names) -> Model:
    steps = {FAULTS[name].change.step for name in names}
    return Model(**{step: step_of(names, step) for step in steps})


def step_of(names: Names, step: str) -> Step:
    """One step of the model that has these faults."""
    return _step_with(step, names & _OF_STEP[step])


@lru_cache(maxsize=4096)
def _step_with(step: str, names: Names) -> Step:
    changes = [FAULTS[name].change for name in in_order(names)]
    base = next((c.function for c in changes if not c.wraps), getattr(_RIGHT, step))
    wrappers = [change.function for change in changes if change.wraps]

    def wrapped(argument: Any) -> Any:
        result = base(argument)
        for wrapper in wrappers:
            result = wrapper(argument, result)
        return result

    return wrapped if wrappers else base
