"""What a log's calls add up to: tokens, where prefixes part, and the tokens lost by cause."""

import re
from collections import Counter
from typing import Any

from samebytes.cache.outcomes import CacheUse
from samebytes.providers.token_counts import Tokens
from samebytes.system.printable import clip

MAX_PLACES = 1000
_INDEX = re.compile(r"(?<=/)\d+(?=/|$)")


class Totals:
    def __init__(self) -> None:
        self.outcomes = Counter(dict.fromkeys(("hit", "partial", "miss"), 0))
        self.causes: Counter[str] = Counter()
        self.contradicted = 0
        self.tokens = {"calls": 0, "input": 0, "cached": 0}
        self._places: Counter[tuple[str, str, str]] = Counter()
        self._lost_calls: Counter[tuple[str | None, str | None]] = Counter()
        self._lost_tokens: Counter[tuple[str | None, str | None]] = Counter()

    def add(self, row: dict[str, Any], tokens: Tokens, use: CacheUse) -> None:
        if tokens.cached is not None and tokens.total is not None:
            self.tokens["calls"] += 1
            self.tokens["input"] += tokens.total
            self.tokens["cached"] += tokens.cached
        if use.outcome:
            self.outcomes[use.outcome] += 1
        self.causes.update(use.causes.keys())
        self.contradicted += use.contradicted
        place = None
        if row["pointer"] is not None:
            place = _general(row["level"], row["pointer"])
            self._places[_within(self._places, row["verdict"], row["level"], place)] += 1
        if use.causes or use.lost:
            key = _within(self._lost_calls, *_blamed(use, place))
            self._lost_calls[key] += 1
            self._lost_tokens[key] += use.lost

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
            for key, tokens in self._lost_tokens.most_common()
        ]


def _blamed(use: CacheUse, broken_at: str | None) -> tuple[str | None, str | None]:
    """A call's loss is counted once. No other mending helps a prompt that is too short."""
    causes = use.causes
    cause = "too-short" if "too-short" in causes else next(iter(causes), None)
    if cause == "prefix-broke":
        return cause, broken_at
    block = causes[cause] if cause else None
    return cause, block and _general(block.level, block.pointer)


def _general(level: str, pointer: str) -> str:
    """The same fault falls on a later message in each turn."""
    return clip(_INDEX.sub("*", pointer) if level == "messages" else pointer, 200)


def _within(counter: Counter[Any], *key: str | None) -> Any:
    return key if key in counter or len(counter) < MAX_PLACES else (*key[:-1], "(elsewhere)")
