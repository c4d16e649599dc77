"""The known faults behind a target's wrong answers, where further questions bear them out."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from random import Random

from samebytes.diagnosis.diagnose import Observation, diagnose
from samebytes.faults.entries.catalogue import FAULTS, Names, adding, model_with
from samebytes.faults.model.perform import perform
from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED
from samebytes.suite.load import load_suite
from samebytes.suite.select import cases_of
from samebytes.validator.conditions import Conditions
from samebytes.validator.follow_ups import FollowUps
from samebytes.validator.fuzz.inputs import inputs_for
from samebytes.validator.trials import Trial, key_of

Causes = dict[object, tuple[str, ...]]  # by a trial's key

_QUESTIONS_A_FAULT = 6
_AMPLE_SUPPORT = 8  # so many answers reproduced need no further ones
_GENERATED = 150
_LONGEST_QUESTION = 1500
_LONGEST_SHRUNK = 30_000
_ROUNDS = 3
_FEW = 4


def is_evidence(trial: Trial) -> bool:
    outcome = trial.reply.outcome
    return trial.has_model and (
        trial.op != "canonicalize" or outcome is REFUSED or isinstance(outcome, bytes)
    )


def diagnosed(trials: Iterable[Trial], suspects: Collection[str] = ()) -> Causes:
    """Give the right answers too, which rule faults out."""
    evidence = list(filter(is_evidence, trials))
    found = diagnose([Observation(t.op, t.subject, t.reply.outcome) for t in evidence], suspects)
    return {trial.key: names for trial, names in zip(evidence, found, strict=True) if names}


def theory_of(causes: Causes) -> Names:
    return adding(frozenset(), [name for names in causes.values() for name in names])


def reproduces(theory: Names, trial: Trial) -> bool:
    return (
        bool(theory)
        and trial.has_model
        and _answer(theory, trial.op, trial.subject) == trial.reply.outcome
    )


def borne_out(
    trials: Sequence[Trial],
    follow_ups: FollowUps,
    conditions: Conditions,
    suspects: Collection[str] = (),
) -> Causes:
    """Diagnose, test each fault on inputs that it would alter, and think again if one fails."""
    evidence = [*trials, *_sorting_out(trials, follow_ups, conditions)]
    refuted: set[str] = set()
    for _ in range(_ROUNDS):
        causes = diagnosed(evidence, suspects)
        theory, before = theory_of(causes), len(refuted)
        for name in sorted(theory - refuted) if follow_ups.is_live else ():
            support = [t for t in evidence if name in causes.get(t.key, ())]
            inputs = {trial.key[1] for trial in support}
            if len(inputs) < _AMPLE_SUPPORT:
                asked = {trial.key for trial in evidence}
                telling = _telling(name, theory, support[-1], asked, conditions)
                further = [t for given in telling if (t := follow_ups.ask(support[-1].op, given))]
                evidence += further
                misses = sum(not reproduces(theory, trial) for trial in further)
                # One miss may be another fault's doing, unless one answer is all the support.
                is_missed = 3 * misses > len(further) and (misses > 1 or len(inputs) == 1)
                if is_missed or _outlives(theory, support, follow_ups):
                    refuted.add(name)
        # Another diagnosis is worth its time only if the new answers are much of the evidence.
        if len(refuted) == before or len(evidence) < 1.5 * len(trials):
            break
    return {key: names for key, names in causes.items() if refuted.isdisjoint(names)}


def _outlives(theory: Names, support: Sequence[Trial], follow_ups: FollowUps) -> bool:
    """Whether the failure survives shrinking to where the faults do not account for it.

    A broader mistake looks just like a narrow fault on the input that was made for that fault.
    """
    valid = [t for t in support if t.expected is not REFUSED and t.size <= _LONGEST_SHRUNK]
    if not valid or len({trial.key[1] for trial in support}) > _FEW:
        return False
    return not reproduces(theory, follow_ups.shrunk(min(valid, key=lambda trial: trial.size)))


def _sorting_out(
    trials: Sequence[Trial], follow_ups: FollowUps, conditions: Conditions
) -> list[Trial]:
    """A few wrong answers may fit several faults, so ask what would tell those apart."""
    wrong = [trial for trial in trials if trial.failed and trial.size <= _LONGEST_QUESTION]
    wrong = [trial for trial in wrong if trial.op != "outline"]
    if not follow_ups.is_live or len({trial.key[1] for trial in wrong}) > _FEW:
        return []
    asked, further = {trial.key for trial in trials}, []
    for trial in {trial.key[1]: trial for trial in wrong}.values():
        fitting = (name for name in FAULTS if reproduces(frozenset([name]), trial))
        for name in islice(fitting, _FEW):
            for given in _telling(name, frozenset([name]), trial, asked, conditions):
                asked.add(key_of(trial.op, given))
                further.append(follow_ups.ask(trial.op, given))
    return [trial for trial in further if trial]


def _telling(
    name: str, theory: Names, example: Trial, asked: Collection[object], conditions: Conditions
) -> list[Input]:
    """Inputs not yet asked, on which this fault makes a difference."""
    op = example.op

    def tells(given: Input) -> bool:
        if key_of(op, given) in asked:
            return False
        subject = conditions.subject(given)
        return bool(_answer(theory, op, subject) != _answer(theory - {name}, op, subject))

    return list(islice(filter(tells, _pool(op, example.input)), _QUESTIONS_A_FAULT))


def _pool(op: str, example: Input) -> Iterator[Input]:
    yield from _small_inputs(op)
    if isinstance(example, bytes):
        yield from (b"[0,%s]" % example, b'{"a":%s}' % example)


@cache
def _small_inputs(op: str) -> list[Input]:
    """The vectors first, since they were made to tell faults apart."""
    stored = [case.input for case in cases_of(load_suite(), [op])]
    generated = islice(inputs_for(op, True, Random(0)), _GENERATED)
    return [given for given in (*stored, *generated) if len(repr(given)) <= _LONGEST_QUESTION]


def _answer(theory: Names, op: str, given: Input) -> object:
    return perform(model_with(theory), op, given)
