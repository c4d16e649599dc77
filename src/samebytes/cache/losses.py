"""What a log's calls add up to: tokens, where prefixes part, and the tokens lost by cause."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from samebytes.cache.outcomes import CacheUse
from samebytes.system.printable import clip

MAX_PLACES = 1000
WORST = 10
_INDEX = re.compile(r"(?<=/)\d+(?=/|$)")


@dataclass(slots=True)
class Conversation:
    first_call: int
    session: str | None
    calls: int = 0
    # Tokens. What is neither read nor lost is new.
    read: int = 0
    lost: int = 0
    new: int = 0


class Totals:
    def __init__(self) -> None:
        self.outcomes = Counter(dict.fromkeys(("hit", "partial", "miss"), 0))
        self.causes: Counter[str] = Counter()
        self.hints: Counter[str] = Counter()
        self.flags = Counter(dict.fromkeys(("contradicted", "failed", "harmless"), 0))
        self.tokens = {"calls": 0, "input": 0, "cached": 0}
        self.uncounted = 0  # calls that were answered with no count of cached tokens
        self._looks: dict[tuple[str | None, str | None], Counter[str]] = defaultdict(Counter)
        self._worst: dict[int, Conversation] = {}
        self._places: Counter[tuple[str, str, str]] = Counter()
        self._lost_calls: Counter[tuple[str | None, str | None]] = Counter()
        self._lost_tokens: Counter[tuple[str | None, str | None]] = Counter()

    def add(self, row: dict[str, Any], use: CacheUse, conversation: Conversation) -> None:
        cached, total = row["cached_tokens"] or 0, row["input_tokens"]
        if total is not None:
            self.tokens["calls"] += 1
            self.tokens["input"] += total
            self.tokens["cached"] += cached
        elif not row.get("failed"):
            self.uncounted += 1
        self._add_to(conversation, cached, use.lost, total or 0)
        if use.outcome:
            self.outcomes[use.outcome] += 1
        self.causes.update(use.causes.keys())
        self.hints.update(row.get("hints", ()))
        self.flags.update([flag for flag in self.flags if row.get(flag)])
        place = None
        if row["pointer"] is not None:
            place = _general(row["level"], row["pointer"])
            self._places[_within(self._places, row["verdict"], row["level"], place)] += 1
        if use.causes or use.lost:
            key = _within(self._lost_calls, *_blamed(use, place))
            self._lost_calls[key] += 1
            self._lost_tokens[key] += use.lost
            if "looks_like" in row:
                self._looks[key][row["looks_like"]] += 1

    def _add_to(self, conversation: Conversation, read: int, lost: int, total: int) -> None:
        conversation.calls += 1
        conversation.read += read
        conversation.lost += lost
        conversation.new += max(total - read - lost, 0)
        if conversation.lost:
            self._worst[conversation.first_call] = conversation
        if len(self._worst) > 10 * WORST:
            self._worst = {each.first_call: each for each in self.worst_conversations()}

    def worst_conversations(self) -> list[Conversation]:
        return sorted(self._worst.values(), key=lambda each: -each.lost)[:WORST]

    def as_json(self) -> dict[str, Any]:
        return {
            "places": self.places(),
            "outcomes": self.outcomes,
            "causes": self.causes,
            **self.flags,
            "hints": self.hints,
            "tokens": self.tokens,
            "losses": self.losses(),
        }

    def places(self) -> list[dict[str, Any]]:
        """How often each place was `broke`, and then `new`; the most frequent first."""
        ranked = sorted(self._places.most_common(), key=lambda item: item[0][0])
        return [
            {"verdict": verdict, "level": level, "pointer": pointer, "calls": calls}
            for (verdict, level, pointer), calls in ranked
        ]

    def losses(self) -> list[dict[str, Any]]:
        """The largest first. The cause is None for what nothing explains."""
        return [
            {"cause": key[0], "pointer": key[1], "calls": self._lost_calls[key], "tokens": tokens}
            | ({"looks_like": self._looks[key].most_common(1)[0][0]} if key in self._looks else {})
            for key, tokens in self._lost_tokens.most_common()
        ]


def _blamed(use: CacheUse, broken_at: str | None) -> tuple[str | None, str | None]:
    """A call's loss is counted once: its cause, and the place."""
    cause = use.blamed or next(iter(use.causes), None)
    if cause in ("prefix-broke", "varying-prefix"):
        return cause, broken_at
    block = use.causes[cause] if cause else None
    return cause, block and _general(block.level, block.pointer)


def _general(level: str, pointer: str) -> str:
    """The same fault falls on a later message in each turn."""
    return clip(_INDEX.sub("*", pointer) if level == "messages" else pointer, 200)


def _within(counter: Counter[Any], *key: str | None) -> Any:
    return key if key in counter or len(counter) < MAX_PLACES else (*key[:-1], "(elsewhere)")
