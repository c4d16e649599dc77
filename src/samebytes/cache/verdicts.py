"""Where each call left the prompt prefix of the calls before it, and what came of that."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from samebytes.cache import hints
from samebytes.cache.call_pair import CallPair
from samebytes.cache.entries import Entries
from samebytes.cache.history import Earlier, History, LoggedCall
from samebytes.cache.losses import Conversation, Totals
from samebytes.cache.outcomes import (
    CacheUse,
    checkable,
    is_harmless,
    use_alone,
    use_of,
    use_of_unknown,
)
from samebytes.cache.reading import Unjudged, has_failed, sent_prompts
from samebytes.cache.self_hosted import as_counted
from samebytes.cache.sent_prompt import SentPrompt
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.prompts.block_differences import changes_outside, inside
from samebytes.prompts.breaks import Break
from samebytes.prompts.versions import API_BY_RULES, comparable, is_in_doubt
from samebytes.providers.common.api import Api
from samebytes.providers.common.prompt import UNKNOWN
from samebytes.values.differences import Difference
from samebytes.values.exact_json import decode

VERDICTS = ("first", "intact", "new", "broke", "unknown")

Row = dict[str, Any]


class CacheWatch:
    def __init__(self, reader: Reader, api: Api | None, consecutive: bool, show_text: bool) -> None:
        self.verdicts = Counter(dict.fromkeys(VERDICTS, 0))
        self.totals = Totals()
        self.has_prompts = False  # some call had a body, blocks or an outline
        self.checked: set[str] = set()  # the causes that some call could have shown
        self.out_of_order: int | None = None  # a call that came too late to be put in its place
        self.runs: set[str] = set()  # of `record`
        self._reader = reader
        self._api = api
        self._consecutive = consecutive
        self._show_text = show_text
        self._history = History()
        self._entries = Entries()

    @property
    def has_break(self) -> bool:
        return self.verdicts["broke"] > self.totals.flags["harmless"]

    def rows(self, calls: Iterable[Call]) -> Iterator[Row]:
        for call, sent in sent_prompts(calls, self._reader, self._api):
            row: Row = dict.fromkeys(("call", "against", "verdict", "level", "pointer", "kind"))
            tokens, conversation = sent.tokens, Conversation(call.number, call.session)
            self.runs.update(filter(None, [call.run]))
            self.has_prompts |= call.has_true_body or isinstance(sent, SentPrompt)
            if isinstance(sent, Unjudged):
                row |= {"verdict": "unknown", "reason": sent.reason}
                use = use_alone(tokens.cached)
            else:
                use, conversation = self._judge(row, call, sent, conversation)
            row |= {
                "call": call.number,
                "cached_tokens": tokens.cached,
                "input_tokens": None if tokens.cached is None else tokens.total,
                "outcome": use.outcome,
                "causes": list(use.causes),
                "contradicted": row.pop("contradicted", False),
                "lost_tokens": use.lost,
            }
            row |= _present(after_failure=use.after_failure, failed=has_failed(call))
            self.verdicts[row["verdict"]] += 1
            self.totals.add(row, use, conversation)
            yield row | call.place()
        self._history.close()

    def _judge(
        self, row: Row, call: Call, sent: SentPrompt, conversation: Conversation
    ) -> tuple[CacheUse, Conversation]:
        """Fills in the row. `conversation` is the call's own, unless it follows another."""
        session = "" if self._consecutive else call.session or None
        logged = LoggedCall.of(call.number, sent, session, conversation)
        if earlier := self._history.earlier(logged):
            use = self._compare(row, logged, earlier)
        else:
            row["verdict"], use = "first", use_alone(sent.tokens.cached)
        if earlier and earlier.by != "prefix":
            logged.conversation = earlier.call.conversation
            if sent.time is not None and (earlier.call.sent.time or 0) > sent.time:
                self.out_of_order = self.out_of_order or call.number
        if call.status == 400 and (refused := sent.refused_marker):
            use = CacheUse(use.outcome, {"misplaced-marker": refused})
        row |= _present(hints=row.get("hints") or hints.hints_on_counts(sent))
        self._history.remember(logged, earlier)
        if not sent.failed:
            self._entries.leave(sent, logged.starts)
        return use, logged.conversation

    def _compare(self, row: Row, logged: LoggedCall, earlier: Earlier) -> CacheUse:
        row |= {"against": earlier.call.number, "verdict": "intact", "by": earlier.by}
        call, other = logged.sent, earlier.call.sent
        if (compared := comparable(other.prompt, call.prompt)) is None:
            row |= {"verdict": "unknown", "reason": "other-form"}
            return use_of_unknown(call)
        old, new = compared
        pair = CallPair(
            replace(call, prompt=new),
            replace(other, prompt=old),
            earlier.by != "prefix",
            partial(self._history.text_of, call),
        )
        pair, others = as_counted(pair)
        row |= _present(unknown_changes=[d.pointer for d in changes_outside(old, new, (UNKNOWN,))])
        if is_in_doubt(pair.broken, (other.prompt, call.prompt), compared):
            row |= {"verdict": "unknown", "reason": "older-rules"}
        elif pair.broken:
            row |= {"verdict": "broke" if pair.follows else "new"} | self._place(pair, pair.broken)
        elif new.held is not None or old.held is not None:
            row |= {"verdict": "unknown", "reason": "held-on-server"}
        if row["verdict"] == "unknown":
            return use_of_unknown(pair.call)
        use = use_of(pair, partial(self._entries.longest_for, call, logged.starts))
        self.checked.update(checkable(pair, use))
        harmless = row["verdict"] == "broke" and is_harmless(pair, use)
        read_too_much = pair.read_past_the_break and not harmless
        row |= _present(
            harmless=harmless,
            contradicted=read_too_much and not self._others_share(logged, pair.shared),
            looks_like="varying-prefix" in use.causes and pair.varying and pair.varying.looks_like,
            other_differences=others,
            hints=hints.hints_for(pair, use),
        )
        return use

    def _others_share(self, logged: LoggedCall, blocks: int) -> bool:
        """Whether a third call may share the next block, or more of it than the earlier one."""
        sharing = partial(self._history.calls_sharing, logged)
        reads_part = not logged.sent.needs_markers and blocks > 1
        return sharing(blocks + 1) > 0 or (reads_part and sharing(blocks) > 1)

    def _place(self, pair: CallPair, broken: Break) -> Row:
        found = Difference(broken.block.pointer, broken.kind)
        if broken.kind == "changed":
            within = inside(broken.old, broken.new, pair.text_of, pair.call.prompt.source)
            found = next(within, found)
        elif self._show_text and not pair.call.prompt.key_id:
            side, text = (
                "old" if broken.kind == "removed" else "new",
                pair.text_of(broken.block.digest),
            )
            found = found._replace(**{side: decode(text)}) if text else found
        place = {"level": broken.level} | found.row(self._show_text)
        api = API_BY_RULES.get(pair.call.prompt.rules)
        if api and (note := api.prompt.notes.get(broken.block.tag)):
            place |= {"hint": broken.block.tag, "note": note}
        return place


def _present(**members: Any) -> Row:
    return {name: value for name, value in members.items() if value}
