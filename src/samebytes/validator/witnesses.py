"""What a target did, shown on the smallest input that can be found. No catalogue is needed."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from samebytes.diagnosis.reading_back import Reading, read_back, recognised
from samebytes.reference.canonical import fingerprint_of
from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.validator.follow_ups import FollowUps
from samebytes.validator.trials import Trial

_MOST_RESTARTS = 8
_MOST_WITNESSES = 40
_STORED_BYTES = 400  # of a stored answer's input, past which reading back is hopeless
_FULL_READINGS = 12  # so many may fail, before the later ones get less effort
_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"(:?)')
_UNUSUAL_CHARACTERS = re.compile(r"(?:\\u[0-9a-fA-F]{4}|[^ -~])+")
# Values that are easily run together, and spellings that are easily kept apart.
_NEAR_TWINS = rb"""
    "a" "A" "\u0061" "a\n" "a\r\n" "\u00e9" "e\u0301" "" null false 0 -0 1 1.0 "1" 0.1 0.100000001
    [] {} [null] [1] [1,1] [1,2] [2,1] {"a":null} {"a":1,"b":2} {"b":2,"a":1}
""".split()


@dataclass
class Witness:
    kind: str
    trial: Trial
    wrote: bytes | None = None
    other: Input | None = None  # of a collision or a split
    after: Input | None = None  # the earlier input whose state leaked
    label: str = ""
    failures: list[Trial] = field(default_factory=list)  # those that led here

    @property
    def sort(self) -> object:
        """Witnesses of one sort tell one story."""
        trial = self.trial
        if self.kind == "stateful":
            return trial.op, self.kind
        text = (
            trial.input.decode(errors="replace")
            if isinstance(trial.input, bytes)
            else repr(trial.input)
        )
        text = _UNUSUAL_CHARACTERS.sub("?", text)
        text = re.sub(r"[0-9a-f]{64}|-?\d[\d.eE+-]*", "0", text)
        right = right_outcome("canonicalize", trial.subject) if self.wrote else None
        if (
            self.wrote
            and isinstance(right, bytes)
            and right != self.wrote
            and sorted(right) == sorted(self.wrote)
        ):
            return trial.op, "reordered", _STRING.sub('""', text)
        if self.label:  # then the label tells what became of a string, and only names matter
            text = _STRING.sub(lambda found: found[0] if found[1] else '""', text)
        return trial.op, self.kind, trial.verdict, self.label, text


def witnesses_of(
    failures: Sequence[Trial], follow_ups: FollowUps, is_explained: Callable[[Trial], bool]
) -> list[Witness]:
    """`failures` come in the order that they deserve the budget."""
    return _Witnessing(follow_ups, is_explained).run(failures)


class _Witnessing:
    def __init__(self, follow_ups: FollowUps, is_explained: Callable[[Trial], bool]) -> None:
        self.follow_ups, self.is_explained = follow_ups, is_explained
        self.asked = list(follow_ups.trials.values())
        self.by_sort: dict[object, Witness] = {}
        self.by_input: dict[object, Witness] = {}
        self.restarts = self.failed_readings = 0

    def run(self, failures: Sequence[Trial]) -> list[Witness]:
        # Of all that a process was asked before, it then hears only the other failures.
        self.follow_ups.target.restart()
        for failure in failures:
            witness = self.by_input.get(self._twin(failure))
            if (
                witness is None
                and not self.follow_ups.is_spent
                and len(self.by_sort) < _MOST_WITNESSES
            ):
                witness = self._witness(failure)
            if witness:
                self.by_input[failure.key] = witness
                witness.failures.append(failure)
        found = [witness for witness in self.by_sort.values() if witness.failures]
        if not any(
            t.op == "fingerprint" and t.reply.outcome == t.expected != REFUSED for t in self.asked
        ):
            found += self._pairs_among(failures, {witness.kind for witness in found})
        return sorted(found, key=lambda witness: -len(witness.failures))

    def _twin(self, trial: Trial) -> object:
        """The same input's `canonicalize`, if this fingerprint only follows from that."""
        twin = self.follow_ups.trials.get(("canonicalize", trial.key[1]))
        if twin is None or trial.op != "fingerprint" or twin.verdict != trial.verdict:
            return None
        wrote = twin.reply.outcome
        follows = fingerprint_of(wrote) if isinstance(wrote, bytes) else wrote
        return twin.key if follows == trial.reply.outcome else None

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
            if witness.sort not in self.by_sort and self._restart() and not self._repeats(small):
                return self._stateful(small)
            self.by_input[small.key] = self._kept(witness)
        return self.by_input[small.key]

    def _kept(self, witness: Witness) -> Witness:
        known = self.by_sort.setdefault(witness.sort, witness)
        if witness.trial.size < known.trial.size:
            known.trial, known.wrote, known.other = witness.trial, witness.wrote, witness.other
        return known

    def _restart(self) -> bool:
        self.restarts += 1
        if self.restarts <= _MOST_RESTARTS:
            self.follow_ups.target.restart()
        return self.restarts <= _MOST_RESTARTS

    def _repeats(self, trial: Trial) -> bool:
        again = self.follow_ups.again(trial.op, trial.input)
        return again is None or again.reply[:2] == trial.reply[:2]

    def _stateful(self, trial: Trial) -> Witness:
        witness = Witness("stateful", trial)
        if witness.sort in self.by_sort:
            return self.by_sort[witness.sort]
        earlier = next((e for e in self._suspects(trial) if self._follows(e, trial)), None)
        if earlier:
            small = self.follow_ups.shrunk(trial)
            is_stateful = self._restart() and not self._repeats(small)
            witness.trial = small if is_stateful and self._follows(earlier, small) else trial
            witness.after = earlier.input
        return self._kept(witness)

    def _follows(self, earlier: Trial, trial: Trial) -> bool:
        """Whether a fresh process goes wrong in the same way after that one call."""
        asked = self._restart() and self.follow_ups.again(earlier.op, earlier.input)
        return bool(asked) and self._repeats(trial)

    def _suspects(self, trial: Trial) -> list[Trial]:
        """The call whose answer this one got, and the call just before it."""
        trials = list(self.follow_ups.trials.values())
        before = trials[: [other.key for other in trials].index(trial.key)]
        owners = (t for t in before if t.op == trial.op and t.expected == trial.reply.outcome)
        likest = sorted(owners, key=lambda owner: abs(owner.size - trial.size))
        return [*likest[:1], *before[-1:]]

    def _shown(self, trial: Trial) -> Witness:
        outcome = trial.reply.outcome
        if outcome is REFUSED:
            return Witness("refused", trial)
        if reading := self._reading(trial):
            return Witness("wrote", trial, reading.text, label=reading.label)
        if isinstance(outcome, bytes):
            return Witness("wrote", trial, outcome)
        return self._pair(trial) or Witness("wrong", trial)

    def _reading(self, trial: Trial) -> Reading | None:
        subject, outcome = trial.subject, trial.reply.outcome
        if not isinstance(subject, bytes) or not isinstance(outcome, bytes | str):
            return None
        if isinstance(outcome, bytes):
            return recognised(subject, outcome.__eq__, effort=0.05)
        reading = read_back(subject, outcome, 1 if self.failed_readings < _FULL_READINGS else 0.05)
        self.failed_readings += reading is None
        return reading or self._borrowed(trial)

    def _borrowed(self, trial: Trial) -> Reading | None:
        """The answer may be the right one to another question, whose text is then known."""
        for other in self.follow_ups.trials.values():
            if other.op == trial.op and other.expected == trial.reply.outcome:
                return Reading(right_outcome("canonicalize", other.subject), "")
        return None

    def _pair(self, trial: Trial) -> Witness | None:
        """Two inputs that show the mistake under any hash scheme."""
        if trial.op != "fingerprint" or trial.expected is REFUSED or trial.reply.failure:
            return None
        for other in self.follow_ups.trials.values():
            if other.reply == trial.reply and other.expected not in (trial.expected, REFUSED):
                return Witness("collision", trial, other=other.input)
        plain = self.follow_ups.ask(trial.op, right_outcome("canonicalize", trial.input))
        if plain and plain.expected == trial.expected and _is_split(trial, plain):
            return Witness("split", trial, other=plain.input)
        return None

    def _pairs_among(self, failures: Sequence[Trial], kinds: set[str]) -> Iterator[Witness]:
        """When the scheme is not SHA-256 as we know it, every answer is wrong. Pairs still tell."""
        failures = [trial for trial in failures if trial.op == "fingerprint"]
        self.follow_ups.renew_budget()
        further = (self.follow_ups.ask("fingerprint", text) for text in _NEAR_TWINS if failures)
        hashed = [
            t
            for t in (*self.asked, *further)
            if t and t.op == "fingerprint" and t.expected is not REFUSED
        ]
        hashed = sorted(
            (t for t in hashed if isinstance(t.reply.outcome, str)), key=lambda t: t.size
        )
        failed = {trial.key for trial in failures}
        for kind, shared, apart in (("collision", _answer, _right), ("split", _right, _answer)):
            firsts: dict[object, Trial] = {}
            for trial in hashed if kind not in kinds else ():
                first = firsts.setdefault(shared(trial), trial)
                if apart(first) != apart(trial) and failures:
                    led_here = [t for t in (first, trial) if t.key in failed] or failures[:1]
                    yield Witness(kind, first, other=trial.input, failures=led_here)
                    break


def _answer(trial: Trial) -> object:
    return trial.reply.outcome


def _right(trial: Trial) -> object:
    return trial.expected


def _is_split(one: Trial, other: Trial) -> bool:
    return isinstance(other.reply.outcome, str) and one.reply.outcome != other.reply.outcome
