"""Where each call left the prompt prefix of the calls before it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from samebytes._text import clip
from samebytes.reference.errors import InputError
from samebytes.traffic.apis import UNKNOWN, Api, tokens_in
from samebytes.traffic.blocks import Outline
from samebytes.traffic.breaks import Parting, parting
from samebytes.traffic.calls import Call
from samebytes.traffic.diff import Difference
from samebytes.traffic.log import Reader
from samebytes.traffic.memory import Memory
from samebytes.traffic.outlines import BadBlocks, changes_outside, inside, outline_of
from samebytes.traffic.values import decode

VERDICTS = ("first", "intact", "new", "broke", "unknown")
MAX_PLACES = 1000
_MESSAGE_INDEX = re.compile(r"(?<=/)\d+(?=/|$)")


class CacheWatch:
    def __init__(self, reader: Reader, api: Api | None, consecutive: bool, show_text: bool) -> None:
        self.readable = 0  # calls that had a body or blocks
        self._reader = reader
        self._api = api
        self._consecutive = consecutive
        self._show_text = show_text
        self._memory = Memory()
        self._places: Counter[tuple[str, str, str]] = Counter()

    def rows(self, calls: Iterable[Call]) -> Iterator[dict[str, Any]]:
        for call in calls:
            row = dict.fromkeys(("call", "against", "verdict", "level", "pointer", "kind"))
            cached, total = tokens_in(call.usage)
            tokens = {"cached_tokens": cached, "input_tokens": total}
            yield row | {"call": call.number} | self._judge(call) | tokens | call.place()

    def places(self) -> list[dict[str, Any]]:
        """How often each place was `broke`, and then `new`; the most frequent first."""
        ranked = sorted(self._places.most_common(), key=lambda item: item[0][0])
        return [
            {"verdict": verdict, "level": level, "pointer": pointer, "calls": calls}
            for (verdict, level, pointer), calls in ranked
        ]

    def _judge(self, call: Call) -> dict[str, Any]:
        try:
            body = call.body_value() if call.has_true_body else None
            outline = outline_of(call, body, self._api)
        except InputError as error:
            self._reader.reject_body(call, error.code)
            return {"verdict": "unknown", "reason": "bad-body"}
        except BadBlocks as damage:
            self._reader.reject(call, str(damage))
            return {"verdict": "unknown", "reason": "bad-body"}
        self.readable += call.has_true_body or outline is not None
        if outline is None:
            reason = "no-rules" if call.has_true_body else call.altered or "no-body"
            return {"verdict": "unknown", "reason": reason}
        session = "" if self._consecutive else call.session or None
        judgement = self._compare(outline, body, session)
        self._memory.remember(call.number, outline, session)
        return judgement

    def _compare(self, outline: Outline, body: object, session: str | None) -> dict[str, Any]:
        earlier = self._memory.earlier(outline, session)
        if earlier is None:
            return {"verdict": "first"}
        row: dict[str, Any] = {"against": earlier.number, "verdict": "intact", "by": earlier.by}
        if parted := parting(earlier.outline, outline):
            row["verdict"] = "new" if earlier.by == "prefix" else "broke"
            row |= {"level": parted.level} | self._detail(parted, outline, body).row(
                self._show_text
            )
            self._count_place(row["verdict"], parted.level, row["pointer"])
        elif outline.held is not None or earlier.outline.held is not None:
            row |= {"verdict": "unknown", "reason": "held-on-server"}
        if unknown := [d.pointer for d in changes_outside(earlier.outline, outline, (UNKNOWN,))]:
            row["unknown_changes"] = unknown
        return row

    def _detail(self, parted: Parting, outline: Outline, body: object) -> Difference:
        def text_of(digest: str) -> bytes | None:
            return outline.texts.get(digest) or self._memory.texts.get(digest)

        whole = Difference(parted.block.pointer, parted.kind)
        if parted.kind == "changed":
            with suppress(InputError):  # nested too deeply to look inside
                return next(inside(parted.old, parted.new, text_of, body), whole)
        if self._show_text and (text := text_of(parted.block.digest)):
            value = decode(text)
            return (
                whole._replace(old=value) if parted.kind == "removed" else whole._replace(new=value)
            )
        return whole

    def _count_place(self, verdict: str, level: str, pointer: str) -> None:
        # The same slip falls on a later message in each turn.
        place = clip(_MESSAGE_INDEX.sub("*", pointer) if level == "messages" else pointer, 200)
        if (verdict, level, place) not in self._places and len(self._places) >= MAX_PLACES:
            place = "(elsewhere)"
        self._places[verdict, level, place] += 1
