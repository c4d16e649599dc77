"""Where each call left the prompt prefix of the calls before it, and what came of that."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from samebytes.cache.amounts import SentPrompt
from samebytes.cache.call_pair import CallPair
from samebytes.cache.entries import Entries
from samebytes.cache.history import Earlier, History, LoggedCall
from samebytes.cache.losses import Totals
from samebytes.cache.outcomes import CacheUse, checkable, outcome_alone, use_of
from samebytes.cache.time_order import in_time_order
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.prompts.block_differences import TextOf, changes_outside, inside
from samebytes.prompts.blocks import MAX_MODEL_NAME, host_of
from samebytes.prompts.breaks import Break, break_between
from samebytes.prompts.digested_prompt import Prompt
from samebytes.prompts.logged_blocks import BadBlocks, prompt_of
from samebytes.prompts.versions import API_BY_RULES, comparable
from samebytes.providers import model_in_url
from samebytes.providers.common.api import Api
from samebytes.providers.common.prompt import UNKNOWN
from samebytes.providers.token_counts import Tokens, counts_in
from samebytes.reference.errors import InputError
from samebytes.system.printable import first_difference
from samebytes.values.differences import Difference
from samebytes.values.exact_json import decode

VERDICTS = ("first", "intact", "new", "broke", "unknown")

Row = dict[str, Any]


class CacheWatch:
    def __init__(self, reader: Reader, api: Api | None, consecutive: bool, show_text: bool) -> None:
        self.verdicts = Counter(dict.fromkeys(VERDICTS, 0))
        self.totals = Totals()
        self.readable = 0  # calls that had a body or blocks
        self.checked: set[str] = set()  # the causes that some call could have shown
        self.out_of_order: int | None = None  # a call that came too late to be put in its place
        self._reader = reader
        self._api = api
        self._consecutive = consecutive
        self._show_text = show_text
        self._history = History()
        self._entries = Entries()

    def rows(self, calls: Iterable[Call]) -> Iterator[Row]:
        for call in in_time_order(calls):
            row: Row = dict.fromkeys(("call", "against", "verdict", "level", "pointer", "kind"))
            tokens = counts_in(call.usage)
            judgement, use = self._judge(call, tokens)
            use = use or CacheUse(outcome_alone(tokens.cached), {})
            row |= {"call": call.number} | judgement
            row |= {
                "cached_tokens": tokens.cached,
                "input_tokens": None if tokens.cached is None else tokens.total,
                "outcome": use.outcome,
                "causes": list(use.causes),
                "contradicted": use.contradicted,
                "lost_tokens": use.lost,
            }
            if use.after_failure:
                row["after_failure"] = True
            self.verdicts[row["verdict"]] += 1
            self.totals.add(row, tokens, use)
            yield row | call.place()
        self._history.close()

    def _judge(self, call: Call, tokens: Tokens) -> tuple[Row, CacheUse | None]:
        try:
            body = call.body_value() if call.has_true_body else None
            prompt = prompt_of(call, body, self._api)
        except InputError as error:
            self._reader.reject_body(call, error.code)
            return {"verdict": "unknown", "reason": "bad-body"}, None
        except BadBlocks as damage:
            self._reader.reject(call, str(damage))
            return {"verdict": "unknown", "reason": "bad-body"}, None
        self.readable += call.has_true_body or prompt is not None
        if prompt is None:
            reason = "no-rules" if call.has_true_body else call.altered or "no-body"
            return {"verdict": "unknown", "reason": reason}, None
        model = prompt.caching.model if prompt.caching else model_in_url(call.url)
        model = (model or call.response_model or "")[:MAX_MODEL_NAME]
        time = call.time.timestamp() if call.time else None
        sent = SentPrompt(prompt, host_of(call.url), time, tokens, model, (call.status or 0) >= 400)
        logged = LoggedCall.of(call.number, sent, "" if self._consecutive else call.session or None)
        earlier = self._history.earlier(logged)
        judged = self._compare(logged, body, earlier) if earlier else ({"verdict": "first"}, None)
        if (
            earlier
            and earlier.by != "prefix"
            and (earlier.call.sent.time or 0) > (time or math.inf)
        ):
            self.out_of_order = self.out_of_order or call.number
        self._history.remember(logged, earlier)
        if not sent.failed:
            self._entries.leave(sent, logged.starts)
        return judged

    def _compare(self, logged: LoggedCall, body: object, earlier: Earlier) -> tuple[Row, CacheUse]:
        call = logged.sent

        def text_of(digest: str) -> bytes | None:
            return call.prompt.texts.get(digest) or self._history.texts.get(digest)

        whole = earlier.call.sent.prompt, call.prompt
        old, new = comparable(*whole) or whole
        row: Row = {"against": earlier.call.number, "verdict": "intact", "by": earlier.by}
        broken = break_between(old, new)
        if old.rules != new.rules and _is_in_doubt(broken, whole, (old, new)):
            row |= {"verdict": "unknown", "reason": "older-rules"}
        elif broken:
            row["verdict"] = "new" if earlier.by == "prefix" else "broke"
            row["level"] = broken.level
            row |= self._detail(broken, text_of, body).row(self._show_text)
            api = API_BY_RULES.get(new.rules)
            if api and (note := api.prompt.notes.get(broken.block.tag)):
                row |= {"hint": broken.block.tag, "note": note}
        elif new.held is not None or old.held is not None:
            row |= {"verdict": "unknown", "reason": "held-on-server"}
        if unknown := [d.pointer for d in changes_outside(old, new, (UNKNOWN,))]:
            row["unknown_changes"] = unknown
        shared = broken.shared if broken else min(len(old.prefix), len(new.prefix))
        pair = CallPair(
            call._replace(prompt=new),
            earlier.call.sent._replace(prompt=old),
            row["verdict"],
            shared,
            _shared_within(broken, new, text_of),
        )
        # A third call may share the next block, or more of it than the earlier call does.
        others_share = self._history.calls_sharing(logged, shared + 1) > 0 or (
            not call.needs_markers
            and shared > 1
            and self._history.calls_sharing(logged, shared) > 1
        )
        readable = partial(self._entries.longest_for, call, logged.starts)
        use = use_of(pair, readable, others_share)
        self.checked.update(checkable(pair, use))
        return row, use

    def _detail(self, broken: Break, text_of: TextOf, body: object) -> Difference:
        whole = Difference(broken.block.pointer, broken.kind)
        with suppress(InputError):  # nested too deeply to look inside
            if broken.kind == "changed":
                return next(inside(broken.old, broken.new, text_of, body), whole)
            if self._show_text and (text := text_of(broken.block.digest)):
                side = "old" if broken.kind == "removed" else "new"
                return whole._replace(**{side: decode(text)})
        return whole


def _is_in_doubt(
    broken: Break | None, whole: tuple[Prompt, Prompt], compared: tuple[Prompt, Prompt]
) -> bool:
    """Whether the blocks that were left out of a comparison could have changed its verdict."""
    left_out = {
        block.pointer.split("/")[1]
        for prompt, part in zip(whole, compared, strict=True)
        for block in set(prompt.prefix) - set(part.prefix)
    }
    if broken is None:
        return bool(left_out)
    return any(block.pointer.split("/")[1] in left_out for block in (broken.old, broken.new))


def _shared_within(broken: Break | None, new: Prompt, text_of: TextOf) -> tuple[int, int]:
    """The bytes that the first blocks to differ have in common: at least, and at most."""
    if broken is None:
        return 0, 0
    was, now = text_of(broken.old.digest), text_of(broken.new.digest)
    if was and now and broken.kind == "changed" and broken.level != "tools":
        return (first_difference(was, now),) * 2
    sizes = new.caching.sizes[broken.shared : broken.shared + 1] if new.caching else []
    return 0, sum(filter(None, sizes))
