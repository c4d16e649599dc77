"""Explains one call after another, and learns from each what to try first on the next."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from samebytes._fast import canonicalize
from samebytes.faults.diagnosis.diagnose import Observation, diagnose
from samebytes.faults.entries.catalogue import Names, adding, in_order
from samebytes.traffic.explaining import substitutes
from samebytes.traffic.explaining.edits import PART, Hints, zero_of
from samebytes.traffic.explaining.pieces import Effort, OutOfReach, Piece
from samebytes.traffic.explaining.proof import Explanation, by_faults, proved
from samebytes.traffic.explaining.search import Guesses, Habit, Hit, Ladder
from samebytes.traffic.explaining.writing import spellings, writer_with
from samebytes.traffic.providers import APIS, api_of, requested_model
from samebytes.traffic.providers.common.api import Body

_HIGHEST_RUNG = 40
_HIGHEST_FROM_A_HABIT = 8
_RUNG_OF_RAW_TEXT, _RUNG_OF_SUBSTITUTES = 2, 4
_MOST_HABITS = 4
_MOST_MEMBERS = 200  # at the top of a body; and of those remembered from other calls, a tenth
_SMALL = 1200  # a body's weight, up to which the catalogue's own search takes a third of a second


class Sent(NamedTuple):
    text: bytes
    url: str | None = None
    has_fingerprint: bool = True


class Explainer:
    def __init__(self) -> None:
        self._habits: list[Habit] = []
        self._faults: set[str] = set()
        self._members: dict[str | None, Body] = {}  # by API, with their zero values

    @property
    def lessons(self) -> frozenset[str]:
        return frozenset().union(*self._habits)

    def notice(self, sent: Sent) -> None:
        """A member of one call may stand, as null or zero, in the service's object for another."""
        if sent.has_fingerprint and isinstance(body := json.loads(sent.text), dict):
            self._hints(body, sent.url)

    def by_edits(self, sent: Sent, logged: Collection[str], allowed: float) -> Explanation | None:
        """The likeliest way from this body to any of these values. `allowed` is an `Effort`."""
        if not sent.has_fingerprint or not (ways := spellings(logged)):
            return None
        body, effort = json.loads(sent.text), Effort(allowed)
        if not isinstance(body, dict) or len(body) > _MOST_MEMBERS:
            return None
        guesses = Guesses(body, self._hints(body, sent.url), ways, effort)
        ladders = [(habit, Ladder(guesses, habit)) for habit in (*self._habits, Habit())]
        for rung in range(_HIGHEST_RUNG):
            for habit, ladder in ladders if rung <= _HIGHEST_FROM_A_HABIT else ladders[-1:]:
                if (hit := ladder.climb(rung, logged)) and (found := proved(body, hit)):
                    self._learn(found, hit.habit, habit, {edit.key for edit in guesses.edits})
                    return found
            if rung == _RUNG_OF_RAW_TEXT and (found := _as_raw_text(sent.text, ways, logged)):
                return found
            if rung == _RUNG_OF_SUBSTITUTES:
                with suppress(OutOfReach):
                    if found := next(_substitutes(sent.text, body, ways, logged, effort), None):
                        return found
            if effort.left <= 0:
                break
        return None

    def by_catalogue(self, sent: Sent, logged: str, at_any_size: bool) -> Explanation | None:
        """Several faults at once, and those of a parser, which edits of a value cannot show."""
        weight = 2 * sum(map(sent.text.count, b",:[{")) + len(sent.text) // 20
        if weight > _SMALL and not at_any_size:
            return None
        [faults] = diagnose([Observation("fingerprint", sent.text, logged)], self._faults)
        if not faults:
            return None
        found = by_faults(sent.text, logged, faults)
        self._learn(found, frozenset(faults), Habit(), set())
        return found

    def _learn(self, found: Explanation, keys: Habit, source: Habit, edits: set[str]) -> None:
        """What this call had no room to show is kept from the habit that led to it."""
        self._faults.update(found.faults)
        habit = keys | (source if keys <= source else source - edits)
        others = [old for old in self._habits if old not in (habit, source)]
        self._habits = [habit, *others][:_MOST_HABITS] if habit else self._habits

    def _hints(self, body: Body, url: str | None) -> Hints:
        api = api_of(body, url)
        apis = [api] if api else list(APIS.values())
        seen = self._members.setdefault(api.name if api else None, {})
        for name, value in body.items():
            if len(seen) < _MOST_MEMBERS // 10 and seen.get(name) is None:
                seen[name] = zero_of(value)
        model = requested_model(body, url) if api and api.model_argument else None
        return Hints(
            added_by_sdks=frozenset().union(*(each.added_by_sdks for each in apis)),
            prompt_members=frozenset().union(*(each.body_members for each in apis)),
            options={p: zero for each in apis for p, zero in each.usual_options.items()},
            sent_elsewhere=dict(seen),
            other_names={n: others for each in apis for n, others in each.other_names.items()},
            model_in_path=(api.model_argument, model)
            if api and api.model_argument and model
            else None,
        )


def _spelled(text: bytes, ways: list[Names], logged: Collection[str]) -> tuple[str, Names] | None:
    values = ((writer_with(faults).fingerprint_of(text), faults) for faults in ways)
    return next((pair for pair in values if pair[0] in logged), None)


def _as_raw_text(text: bytes, ways: list[Names], logged: Collection[str]) -> Explanation | None:
    found = _spelled(text, ways, logged)
    return found and Explanation(found[0], in_order(found[1] | {"hashes-raw-input"}))


def _substitutes(
    sent: bytes, body: Body, ways: list[Names], logged: Collection[str], effort: Effort
) -> Iterator[Explanation]:
    def as_value(text: bytes, hit: Hit) -> Iterator[Explanation]:
        effort.spend(10 + len(text) / 1000)
        if found := _spelled(text, ways, logged):
            hit = hit._replace(logged=found[0], faults=adding(hit.faults, found[1]))
            yield from filter(None, [proved(body, hit)])

    def as_text(text: bytes, slip: str, part: str | None = None) -> Iterator[Explanation]:
        effort.spend(10 + len(text) / 1000)
        if found := _spelled(text, ways, logged):
            yield Explanation(found[0], in_order(found[1]), (slip,), (), part)

    wholes: list[tuple[Any, str]] = [(v, "nothing-hashed") for v in substitutes.EMPTY_VALUES]
    for value, slip in [*wholes, (sent.decode(), "body-as-string")]:
        yield from as_value(canonicalize(value), Hit("", value, frozenset(), (slip,)))
    for pointer, value in substitutes.parts(body):
        piece = Piece.of("", value, effort)
        for faults in substitutes.USUAL_FAULTS:
            text = piece.text(writer_with(faults)).removeprefix(b'"":').lstrip()
            yield from as_value(text, Hit("", value, faults, (PART,), part=pointer))
        if isinstance(value, str):
            yield from as_text(value.encode(), PART, pointer)
    for slip, text in substitutes.plain_texts(body):
        yield from as_text(text, slip)
