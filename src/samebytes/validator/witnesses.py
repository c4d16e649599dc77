"""What a target did, shown on the smallest input that can be found. No catalogue is needed.

Say that a target drops `temperature`, and fails twelve vectors. Each is shrunk while it still
fails, and all end at `{"temperature":0}`. Plausible outputs for that are hashed until one gives the
target's answer: `{}`. So the twelve failures have one witness, "it hashed {} for this".
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from samebytes.diagnosis.reading_back import read_back
from samebytes.reference.canonical import fingerprint_of
from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.validator.follow_ups import FollowUps
from samebytes.validator.trials import Key, Trial

_MOST_RESTARTS = 8
_MOST_WITNESSES = 40
_STORED_BYTES = 400  # of a stored answer's input, past which reading back is hopeless
_FULL_READINGS = 12  # so many may fail, before the later ones get less effort
_SLIGHT_EFFORT = 0.05
_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"(:?)')
_UNUSUAL_CHARACTERS = re.compile(r"(?:\\u[0-9a-fA-F]{4}|[^ -~])+")
_NUMBER_OR_DIGEST = re.compile(r"[0-9a-f]{64}|-?\d[\d.eE+-]*")
# Values that are easily run together, and spellings that are easily kept apart.
_LOOK_ALIKES = rb"""
    "a" "A" "\u0061" "a\n" "a\r\n" "\u00e9" "e\u0301" "" null false 0 -0 1 1.0 "1" 0.1 0.100000001
    [] {} [null] [1] [1,1] [1,2] [2,1] {"a":null} {"a":1,"b":2} {"b":2,"a":1}
""".split()


@dataclass
class Witness:
    kind: str
    trial: Trial
    wrote: bytes | None = None
    label: str = ""  # how `wrote` departs from the right text
    other: Input | None = None  # of a collision or a split
    after: Input | None = None  # the earlier input whose state leaked
    failures: list[Trial] = field(default_factory=list)  # those that led here


def witnesses_of(
    failures: Sequence[Trial], follow_ups: FollowUps, is_explained: Callable[[Trial], bool]
) -> list[Witness]:
    """`failures` come in the order that they deserve the budget."""
    found = _Search(follow_ups, is_explained).run(failures)
    unread = [w for w in found if w.kind == "wrong" and w.trial.op == "fingerprint"]
    if unread:
        found += _collision_and_split(follow_ups, unread[0].failures[0])
    return sorted(found, key=lambda witness: -len(witness.failures))


def shape_of(trial: Trial) -> str:
    """The input, with all numbers made alike, and all unusual characters."""
    return _NUMBER_OR_DIGEST.sub("0", _UNUSUAL_CHARACTERS.sub("?", trial.text))


def _mistake_of(witness: Witness) -> object:
    """Witnesses that agree in this show the same mistake, and only the smallest is kept."""
    trial, wrote, shape = witness.trial, witness.wrote, shape_of(witness.trial)
    if witness.kind == "stateful":
        return trial.op, witness.kind
    right = right_outcome("canonicalize", trial.subject) if wrote else None
    if wrote and isinstance(right, bytes) and right != wrote and sorted(right) == sorted(wrote):
        return trial.op, "reordered", _STRING.sub('""', shape)
    if witness.label:  # which tells what became of a string, so only names matter
        shape = _STRING.sub(lambda found: found[0] if found[1] else '""', shape)
    return trial.op, witness.kind, trial.verdict, witness.label, shape


class _Search:
    def __init__(self, follow_ups: FollowUps, is_explained: Callable[[Trial], bool]) -> None:
        self.follow_ups, self.is_explained = follow_ups, is_explained
        self.by_mistake: dict[object, Witness] = {}
        self.by_input: dict[Key | None, Witness] = {}
        self.restarts = self.failed_readings = 0

    def run(self, failures: Sequence[Trial]) -> list[Witness]:
        # Of all that a process was asked before, it then hears only the other failures.
        self.follow_ups.target.restart()
        for failure in failures:
            witness = self.by_input.get(self._wrong_bytes_behind(failure))
            if not (witness or self.follow_ups.is_spent or len(self.by_mistake) >= _MOST_WITNESSES):
                witness = self._witness(failure)
            if witness:
                self.by_input[failure.key] = witness
                witness.failures.append(failure)
        return [witness for witness in self.by_mistake.values() if witness.failures]

    def _wrong_bytes_behind(self, trial: Trial) -> Key | None:
        """The same input's `canonicalize`, if this fingerprint only follows from that."""
        written = self.follow_ups.trials.get(("canonicalize", trial.key[1]))
        if written is None or trial.op != "fingerprint" or written.verdict != trial.verdict:
            return None
        wrote = written.reply.outcome
        follows = fingerprint_of(wrote) if isinstance(wrote, bytes) else wrote
        return written.key if follows == trial.reply.outcome else None

    def _witness(self, failure: Trial) -> Witness | None:
        if not self.follow_ups.is_live:
            witness = self._shown(failure) if failure.size <= _STORED_BYTES else None
            return self._kept(witness) if witness and witness.wrote is not None else None
        if not self._repeats(failure):
            return self._stateful(failure)
        small = self.follow_ups.shrunk(failure, self.is_explained)
        if small.key not in self.by_input:
            witness = self._shown(small)
            # Shrinking asks many like questions, which is just what confuses a cache.
            is_new = _mistake_of(witness) not in self.by_mistake
            if is_new and self._restart() and not self._repeats(small):
                return self._stateful(small)
            self.by_input[small.key] = self._kept(witness)
        return self.by_input[small.key]

    def _kept(self, witness: Witness) -> Witness:
        known = self.by_mistake.setdefault(_mistake_of(witness), witness)
        if witness.trial.size < known.trial.size:
            known.trial, known.wrote = witness.trial, witness.wrote
        return known

    def _shown(self, trial: Trial) -> Witness:
        subject, outcome = trial.subject, trial.reply.outcome
        if outcome is REFUSED:
            return Witness("refused", trial)
        if isinstance(subject, bytes) and isinstance(outcome, bytes):
            reading = read_back(subject, outcome, _SLIGHT_EFFORT)
            return Witness("wrote", trial, outcome, reading.label if reading else "")
        if isinstance(subject, bytes) and isinstance(outcome, str):
            effort = 1 if self.failed_readings < _FULL_READINGS else _SLIGHT_EFFORT
            if reading := read_back(subject, outcome, effort):
                return Witness("wrote", trial, reading.text, reading.label)
            self.failed_readings += 1
        return Witness("wrong", trial)

    def _restart(self) -> bool:
        self.restarts += 1
        if self.restarts <= _MOST_RESTARTS:
            self.follow_ups.target.restart()
        return self.restarts <= _MOST_RESTARTS

    def _repeats(self, trial: Trial) -> bool:
        again = self.follow_ups.again(trial.op, trial.input)
        return again is None or again.reply[:2] == trial.reply[:2]

    def _stateful(self, trial: Trial) -> Witness:
        """With the earlier call after which a fresh process goes wrong in the same way."""
        witness = Witness("stateful", trial)
        if known := self.by_mistake.get(_mistake_of(witness)):
            return known
        asked = list(self.follow_ups.trials.values())
        before = asked[: [other.key for other in asked].index(trial.key)]
        # The call whose answer this one got, and the call just before it.
        owners = [t for t in before if t.op == trial.op and t.expected == trial.reply.outcome]
        owners.sort(key=lambda owner: abs(owner.size - trial.size))
        for earlier in [*owners[:1], *before[-1:]]:
            is_asked = self._restart() and self.follow_ups.again(earlier.op, earlier.input)
            if is_asked and self._repeats(trial):
                witness.after = earlier.input
                break
        return self._kept(witness)


def _collision_and_split(follow_ups: FollowUps, failure: Trial) -> Iterator[Witness]:
    """Where the hashed text cannot be found, two inputs show the mistake under any hash scheme."""
    follow_ups.renew_budget()
    for text in _LOOK_ALIKES:
        follow_ups.ask("fingerprint", text)
    hashed = [
        trial
        for trial in sorted(follow_ups.trials.values(), key=lambda trial: trial.size)
        if trial.op == "fingerprint" and trial.expected is not REFUSED
        if isinstance(trial.reply.outcome, str)
    ]
    answer, right = attrgetter("reply.outcome"), attrgetter("expected")
    for kind, shared, apart in (("collision", answer, right), ("split", right, answer)):
        firsts: dict[object, Trial] = {}
        for trial in hashed:
            first = firsts.setdefault(shared(trial), trial)
            if apart(first) != apart(trial):
                yield Witness(kind, first, other=trial.input, failures=[failure])
                break
