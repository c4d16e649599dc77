"""Why a target failed: what it refuses outright, its known faults, and witnesses for the rest."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from samebytes.diagnosis.diagnose import Observation, diagnose
from samebytes.diagnosis.evidence import Evidence, Work
from samebytes.faults.entries.catalogue import Names, in_order
from samebytes.reference.outcome import REFUSED
from samebytes.validator.causes import Causes, borne_out, reproduces, theory_of
from samebytes.validator.conditions import LARGEST_MODELLED
from samebytes.validator.follow_ups import FollowUps
from samebytes.validator.refusals import blanket_refusal
from samebytes.validator.trials import NOT_ASKED, Judge, Trial
from samebytes.validator.witnesses import Witness, witnesses_of

_OPTION_FOR = {"hash-in-base64": "--digest base64", "hash-without-prefix": "--digest hex"}


class Account(NamedTuple):
    notices: list[str]
    causes: Causes
    witnesses: list[Witness]


def explain(
    judge: Judge,
    trials: Sequence[Trial],
    probes: Sequence[Trial] = (),
    *,
    excused: Collection[object] = (),
    suspects: Collection[str] = (),
    seconds: float = 0,
) -> Account:
    """`trials` holds the right answers too. `probes` are wrong ones too large to diagnose."""
    conditions = judge.conditions
    follow_ups = FollowUps(judge, [*trials, *probes], seconds)
    blanket = blanket_refusal(trials, follow_ups, judge.target.is_raw)
    evidence = [trial for trial in trials if not blanket.covers(trial)]
    suspects = {*suspects, *conditions.accept}
    causes = borne_out(evidence, follow_ups, conditions, suspects)
    theory = theory_of(causes)
    causes |= _by_theory(theory, probes)

    def is_open(trial: Trial) -> bool:
        unasked = trial.verdict == "timeout" or trial.reply == NOT_ASKED
        return trial.failed and not (trial.key in causes or trial.key in excused or unasked)

    def is_explained(trial: Trial) -> bool:
        return trial.size <= LARGEST_MODELLED and reproduces(theory, trial)

    failures = sorted(filter(is_open, trials), key=lambda trial: (trial.size, trial.op))
    # A probe tells little that is new of a target that already fails on less.
    spoiled = {trial.op for trial in failures if trial.expected is not REFUSED}
    for probe in filter(is_open, probes):
        if probe.op not in spoiled and not (theory and probe.size > LARGEST_MODELLED):
            failures.append(probe)
        spoiled.add(probe.op)
    follow_ups.renew_budget()
    witnesses = witnesses_of(failures, follow_ups, is_explained)

    if new := _faults_in(witnesses, theory) - theory:
        follow_ups.renew_budget()
        better = borne_out(evidence, follow_ups, conditions, {*suspects, *theory, *new})
        if len(better) > len(causes):
            causes = better | _by_theory(theory_of(better), probes)
            for witness in witnesses:
                witness.failures = [trial for trial in witness.failures if trial.key not in causes]

    notices = [blanket.notice] if blanket.notice else []
    if judge.target.is_raw and (spelled := [n for n in _OPTION_FOR if n in theory_of(causes)]):
        notices.append(f"If it spells its digests so on purpose, use {_OPTION_FOR[spelled[0]]}.")
    return Account(notices, causes, [w for w in witnesses if w.failures])


def _by_theory(theory: Names, probes: Sequence[Trial]) -> Causes:
    causes: Causes = {}
    for trial in probes:
        if trial.size <= LARGEST_MODELLED and reproduces(theory, trial):
            evidence = Evidence(trial.op, trial.subject, trial.reply.outcome, Work())
            causes[trial.key] = in_order(evidence.fewest(theory))
    return causes


def _faults_in(witnesses: Sequence[Witness], theory: Names) -> set[str]:
    """A tiny input shows one fault at a time, which the search finds where it had not before."""
    seen = [
        Observation("canonicalize", witness.trial.subject, witness.wrote)
        for witness in witnesses
        if witness.wrote is not None and len(witness.wrote) < 200
    ]
    return {name for names in diagnose(seen, theory) for name in names}
