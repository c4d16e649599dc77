"""Where each call left the prompt prefix of the calls before it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from samebytes.files.printable import clip
from samebytes.reference.errors import InputError
from samebytes.traffic.cache.block_differences import changes_outside, inside
from samebytes.traffic.cache.blocks import Outline
from samebytes.traffic.cache.breaks import Break, break_between
from samebytes.traffic.cache.logged_blocks import BadBlocks, outline_of
from samebytes.traffic.cache.pairing import Memory
from samebytes.traffic.comparing.differences import Difference
from samebytes.traffic.exact_json import decode
from samebytes.traffic.logs.call import Call
from samebytes.traffic.logs.reader import Reader
from samebytes.traffic.providers import tokens_in
from samebytes.traffic.providers.common.api import UNKNOWN, Api

VERDICTS = ("first", "intact", "new", "broke", "unknown")
MAX_PLACES = 1000
_MESSAGE_INDEX = re.compile(r"(?<=/)\d+(?=/|$)")


class CacheWatch:
    def __init__(self, reader: Reader, api: Api | None, consecutive: bool, show_text: bool) -> None:
        self.verdicts = Counter(dict.fromkeys(VERDICTS, 0))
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
            judgement = self._judge(call)
            self.verdicts[judgement["verdict"]] += 1
            yield row | {"call": call.number} | judgement | tokens | call.place()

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
        if broken := break_between(earlier.outline, outline):
            row["verdict"] = "new" if earlier.by == "prefix" else "broke"
            row |= {"level": broken.level} | self._detail(broken, outline, body).row(
                self._show_text
            )
            self._count_place(row["verdict"], broken.level, row["pointer"])
        elif outline.held is not None or earlier.outline.held is not None:
            row |= {"verdict": "unknown", "reason": "held-on-server"}
        if unknown := [d.pointer for d in changes_outside(earlier.outline, outline, (UNKNOWN,))]:
            row["unknown_changes"] = unknown
        return row

    def _detail(self, broken: Break, outline: Outline, body: object) -> Difference:
        def text_of(digest: str) -> bytes | None:
            return outline.texts.get(digest) or self._memory.texts.get(digest)

        whole = Difference(broken.block.pointer, broken.kind)
        if broken.kind == "changed":
            with suppress(InputError):  # nested too deeply to look inside
                return next(inside(broken.old, broken.new, text_of, body), whole)
        if self._show_text and (text := text_of(broken.block.digest)):
            value = decode(text)
            return (
                whole._replace(old=value) if broken.kind == "removed" else whole._replace(new=value)
            )
        return whole

    def _count_place(self, verdict: str, level: str, pointer: str) -> None:
        # The same slip falls on a later message in each turn.
        place = clip(_MESSAGE_INDEX.sub("*", pointer) if level == "messages" else pointer, 200)
        if (verdict, level, place) not in self._places and len(self._places) >= MAX_PLACES:
            place = "(elsewhere)"
        self._places[verdict, level, place] += 1
