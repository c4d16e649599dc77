"""The known faults behind a target's wrong answers, where further questions confirm them.

A fault that reproduces only a few answers may just look like the real mistake. So the target is
asked inputs that this fault would alter, and the fault is dropped if the answers differ from its.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random

from samebytes.diagnosis.accepting import accepted_faults
from samebytes.diagnosis.diagnose import diagnose
from samebytes.diagnosis.observation import Observation
from samebytes.faults.entries.catalogue import FAULTS, Names, adding, in_order, model_with
from samebytes.faults.model.perform import perform
from samebytes.reference.operations import OPERATIONS, Input
from samebytes.reference.outcome import REFUSED
from samebytes.suite.load import load_suite
from samebytes.suite.select import cases_of
from samebytes.validator.follow_ups import FollowUps
from samebytes.validator.fuzz.inputs import inputs_for
from samebytes.validator.report.summary import is_ordinary
from samebytes.validator.trials import Key, Trial, key_of

Causes = dict[Key, tuple[str, ...]]

LARGEST_MODELLED = 400_000  # bytes; the model of a faulty implementation is slow
_QUESTIONS_A_FAULT = 6
_AMPLE_SUPPORT = 8  # so many answers reproduced need no further ones
_GENERATED = 150
_LONGEST_QUESTION = 1500
_LONGEST_SHRUNK = 30_000
_ROUNDS = 3
_FEW = 4
_own_suite = cache(load_suite)


def diagnosed(trials: Iterable[Trial], suspects: Collection[str] = ()) -> Causes:
    """Give the right answers too, which rule faults out."""
    evidence = [trial for trial in trials if trial.has_model]
    found = diagnose(list(map(_observed, evidence)), suspects)
    return {trial.key: names for trial, names in zip(evidence, found, strict=True) if names}


def faults_in(causes: Causes) -> Names:
    return adding(frozenset(), [name for names in causes.values() for name in names])


def reproduces(faults: Names, trial: Trial) -> bool:
    if not (faults and trial.has_model and trial.size <= LARGEST_MODELLED):
        return False
    return _observed(trial).is_reproduced_by(faults)


def causes_among(faults: Names, trials: Iterable[Trial]) -> Causes:
    """For each answer that these faults reproduce, the fewest of them that do."""
    return {t.key: in_order(_observed(t).fewest(faults)) for t in trials if reproduces(faults, t)}


def accepted_among(accept: Names, trial: Trial, seen: Collection[str] = ()) -> tuple[str, ...]:
    """The accepted faults behind a wrong answer. `seen` were behind earlier ones."""
    if not (accept and trial.has_model):
        return ()
    if trial.size <= LARGEST_MODELLED:
        return accepted_faults(accept, _observed(trial))
    faults = adding(frozenset(), in_order(seen or accept))  # there is time for just one try
    return in_order(faults) if _observed(trial).is_reproduced_by(faults) else ()


def _observed(trial: Trial) -> Observation:
    return Observation(trial.op, trial.subject, trial.reply.outcome)


def _answer_with(faults: Names, op: str, given: Input) -> object:
    return perform(model_with(faults), op, given)


def confirmed_causes(
    trials: Sequence[Trial], follow_ups: FollowUps, suspects: Collection[str]
) -> Causes:
    if not follow_ups.is_live:
        return diagnosed(trials, suspects)
    evidence = [*trials, *_telling_faults_apart(trials, follow_ups)]
    refuted: set[str] = set()
    for _ in range(_ROUNDS):
        causes = diagnosed(evidence, suspects)
        faults, before = faults_in(causes), len(refuted)
        for name in sorted(faults - refuted):
            support = [trial for trial in evidence if name in causes.get(trial.key, ())]
            if _inputs_in(support) < _AMPLE_SUPPORT:
                further = _ask_about(name, faults, support[-1], evidence, follow_ups)
                evidence += further
                if _is_refuted(faults, support, further, follow_ups):
                    refuted.add(name)
        # Another diagnosis is worth its time only if the new answers are much of the evidence.
        if len(refuted) == before or len(evidence) < 1.5 * len(trials):
            break
    return {key: names for key, names in causes.items() if refuted.isdisjoint(names)}


def _inputs_in(trials: Iterable[Trial]) -> int:
    return len({trial.key[1] for trial in trials})


def _is_refuted(
    faults: Names, support: list[Trial], further: list[Trial], follow_ups: FollowUps
) -> bool:
    misses = sum(not reproduces(faults, trial) for trial in further)
    # One miss may be another fault's doing, unless one answer is all the support.
    if 3 * misses > len(further) and (misses > 1 or _inputs_in(support) == 1):
        return True
    # A broader mistake looks just like a narrow fault on the input that was made for that fault,
    # but it goes on failing as that input shrinks.
    valid = [t for t in support if t.expected is not REFUSED and t.size <= _LONGEST_SHRUNK]
    if not valid or _inputs_in(support) > _FEW:
        return False
    return not reproduces(faults, follow_ups.shrunk(min(valid, key=lambda trial: trial.size)))


def _telling_faults_apart(trials: Sequence[Trial], follow_ups: FollowUps) -> list[Trial]:
    """A few wrong answers may fit several faults, so ask about each of those."""
    wrong = {t.key[1]: t for t in trials if t.failed and t.size <= _LONGEST_QUESTION}
    further: list[Trial] = []
    for trial in wrong.values() if len(wrong) <= _FEW else ():
        fitting = (name for name in FAULTS if reproduces(frozenset([name]), trial))
        for name in islice(fitting, _FEW):
            further += _ask_about(name, frozenset([name]), trial, [*trials, *further], follow_ups)
    return further


def _ask_about(
    name: str, faults: Names, example: Trial, evidence: Iterable[Trial], follow_ups: FollowUps
) -> list[Trial]:
    """Ask new inputs on which this one of the faults makes a difference."""
    op, known = example.op, {trial.key for trial in evidence}

    def is_altered(given: Input) -> bool:
        subject = follow_ups.conditions.subject(given)
        return _answer_with(faults, op, subject) != _answer_with(faults - {name}, op, subject)

    new = (given for given in _candidates(example) if key_of(op, given) not in known)
    chosen = islice(filter(is_altered, new), _QUESTIONS_A_FAULT)
    return [trial for given in chosen if (trial := follow_ups.ask(op, given))]


def _candidates(example: Trial) -> Iterator[Input]:
    yield from _small_inputs(example.op)
    if isinstance(example.input, bytes):
        yield from (b"[0,%s]" % example.input, b'{"a":%s}' % example.input)


@cache
def _small_inputs(op: str) -> list[Input]:
    """The vectors first, since they were made to tell faults apart."""
    stored = [case.input for case in cases_of(_own_suite(), [op])]
    generated = islice(inputs_for(op, True, Random(0)), _GENERATED)
    return [given for given in (*stored, *generated) if len(repr(given)) <= _LONGEST_QUESTION]


def alters_ordinary_input(name: str) -> bool:
    cases = cases_of(_own_suite(), [op for op in OPERATIONS if op != "canonicalize"])
    return any(
        _answer_with(frozenset([name]), case.op, case.input) != case.expected
        for case in cases
        if is_ordinary(case.vector["id"])
    )
