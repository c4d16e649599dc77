"""Explains one call after another, and learns from each what to try first on the next."""

import json
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

from samebytes.diagnosis.diagnose import Observation, diagnose
from samebytes.diagnosis.explaining import substitutes
from samebytes.diagnosis.explaining.edits import Hints, zero_of
from samebytes.diagnosis.explaining.proof import Explanation, by_faults, proved
from samebytes.diagnosis.explaining.search import Guesses, Habit, Hit, Ladder
from samebytes.diagnosis.explaining.writing import spellings
from samebytes.diagnosis.explaining.written_members import Effort
from samebytes.providers import APIS, api_of, requested_model
from samebytes.providers.common.splitting import Body
from samebytes.reference.errors import pointer_to

EFFORT, FULL_EFFORT = 500_000, 5_000_000

_HIGHEST_RUNG = 40
_HIGHEST_FROM_A_HABIT = 8
_RUNG_OF_RAW_TEXT, _RUNG_OF_SUBSTITUTES, _RUNG_OF_SINGLE_FAULTS = 2, 3, 4
_MOST_HABITS = 4
_MOST_LOOKED_AT = 16  # logged values, for how they are spelled
_MOST_MEMBERS = 200  # at the top of a body
_MOST_REMEMBERED = 40  # members of other calls
_SHARE_FOR_FAULTS = 0.35  # of the effort, on a body too large for the catalogue's own search
_MOST_BYTES = 8 * 2**20
_LARGE_BYTES = 1.25 * 2**20  # past this, the effort grows with the body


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
        if len(sent.text) < _LARGE_BYTES and (body := _editable(sent)):
            self._hints(body, sent.url)

    def by_edits(self, sent: Sent, logged: Collection[str], allowed: float) -> Explanation | None:
        """The likeliest way from this body to any of these values. `allowed` is an `Effort`."""
        if not (ways := spellings(islice(logged, _MOST_LOOKED_AT))):
            return None
        if (body := _editable(sent)) is None:
            return None
        allowed = max(allowed, min(allowed, EFFORT) * len(sent.text) / _LARGE_BYTES)
        for_faults = 0 if _is_small(sent) else allowed * _SHARE_FOR_FAULTS
        effort = Effort(allowed - for_faults)
        guesses = Guesses(body, self._hints(body, sent.url), ways, effort)
        for hit, source in self._hits(guesses, sent, body, logged, for_faults):
            if found := hit if isinstance(hit, Explanation) else hit and proved(body, hit):
                if isinstance(hit, Hit):
                    self._learn(found, hit.habit, source, {edit.key for edit in guesses.edits})
                return found
        return None

    def _hits(
        self, guesses: Guesses, sent: Sent, body: Body, logged: Collection[str], for_faults: float
    ) -> Iterator[tuple[Hit | Explanation | None, Habit]]:
        """The outcome of each stage of the search, with the habit that it started from."""
        effort, ways, none = guesses.effort, guesses.spellings, Habit()
        slow_step = effort.left / 10
        ladders = [(habit, Ladder(guesses, habit)) for habit in (*self._habits, none)]
        for rung in range(_HIGHEST_RUNG):
            for habit, ladder in ladders if rung <= _HIGHEST_FROM_A_HABIT else ladders[-1:]:
                yield ladder.climb(rung, logged), habit
            if rung == _RUNG_OF_RAW_TEXT:
                yield substitutes.as_raw_text(sent.text, ways, logged), none
            if effort.left <= 0:
                break
            if rung == _RUNG_OF_SUBSTITUTES:
                yield substitutes.logged_substitute(sent.text, body, ways, logged, effort), none
            if rung == _RUNG_OF_SINGLE_FAULTS and not for_faults:
                yield Ladder(guesses, none).each_fault_alone(logged), none
            # Only a habit is worth a slow step: on a large body it costs a thousand guesses.
            effort.longest_step = slow_step
        effort.left = for_faults
        yield Ladder(guesses, none).each_fault_alone(logged), none

    def by_catalogue(self, sent: Sent, logged: str, at_any_size: bool) -> Explanation | None:
        """Several faults at once, and those of a parser, which edits of a value cannot show."""
        if not (_is_small(sent) or at_any_size):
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
        for pointer, value in _members(body):
            if len(seen) < _MOST_REMEMBERED and seen.get(pointer) is None:
                seen[pointer] = zero_of(value)
        model = requested_model(body, url) if api and api.sdk.model_argument else None
        return Hints(
            added_by_sdks=frozenset().union(*(each.sdk.added_by_sdks for each in apis)),
            model_members=tuple(
                each.sdk.model_argument or each.recognition.model_member for each in apis
            ),
            prompt_members=frozenset().union(*(each.recognition.body_members for each in apis)),
            options={p: zero for each in apis for p, zero in each.sdk.usual_options.items()},
            sent_elsewhere=dict(seen),
            other_names={n: others for each in apis for n, others in each.sdk.other_names.items()},
            model_in_path=(api.sdk.model_argument, model)
            if api and api.sdk.model_argument and model
            else None,
        )


def is_within_reach(sent: Sent) -> bool:
    """Whether the usual effort can search it, so that finding nothing tells something."""
    return len(sent.text) <= _MOST_BYTES and (_is_small(sent) or _editable(sent) is not None)


def _editable(sent: Sent) -> Body | None:
    body = json.loads(sent.text) if sent.has_fingerprint else None
    return body if isinstance(body, dict) and len(body) <= _MOST_MEMBERS else None


def _is_small(sent: Sent) -> bool:
    """Whether the catalogue's own search gives up on it within a third of a second."""
    return 2 * sum(map(sent.text.count, b",:[{")) + len(sent.text) // 20 <= 1200


def _members(body: Body) -> Iterator[tuple[str, Any]]:
    """Those at the top, and those of the objects there."""
    yield from ((pointer_to([name]), value) for name, value in body.items())
    for name, value in body.items():
        if type(value) is dict:
            yield from ((pointer_to([name, key]), item) for key, item in value.items())
