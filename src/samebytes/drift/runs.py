"""Two runs of one program: read, paired and compared."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from samebytes.drift.baseline import Baseline
from samebytes.drift.bodies import Bodies, Wanted
from samebytes.drift.changes import Change, are_in_one_form, change_between
from samebytes.drift.masks import NEEDS_BODIES, is_met
from samebytes.drift.options import Options
from samebytes.drift.outlines import refuse_several_keys
from samebytes.drift.pairing import add_call, pair_up
from samebytes.drift.request import Request
from samebytes.drift.store import NEW, OLD, Pair, Store
from samebytes.drift.verdicts import Row, row_of
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.system.problem import Problem
from samebytes.system.reading import label
from samebytes.values.exact_json import decode


class Logs:
    """The old and the new. Their first calls show how they are to be compared."""

    def __init__(
        self, paths: tuple[str, str], reader: Reader, options: Options, update: bool
    ) -> None:
        self.paths, self.reader, self.options = paths, reader, options
        self.is_against_baseline = False
        self.starts_a_baseline = update and not Path(paths[OLD]).exists()
        self.calls: list[Iterable[Call]] = [(), ()]
        for side in (NEW,) if self.starts_a_baseline else (OLD, NEW):
            calls = reader.calls([paths[side]])
            if first := next(calls, None):
                self.options = self.options.for_log(first)
                self.is_against_baseline |= first.baseline is not None
                self.calls[side] = chain([first], calls)
                if update and side == OLD and self.options.cannot_mask(first):
                    # Under a new mask, the lines that it has say nothing.
                    self.starts_a_baseline, self.calls[OLD] = True, ()


class Runs:
    def __init__(self, store: Store, logs: Logs) -> None:
        """Reads both logs."""
        self._store, self._paths, self._options = store, logs.paths, logs.options
        self._bodies = [Bodies(path, logs.options) for path in logs.paths]
        self.idle_masks = list(logs.options.masks)  # those that matched nothing
        self.lacks_key = False  # with which a body could have been compared with an outline
        for side, calls in enumerate(logs.calls):
            for call in calls:
                self.idle_masks = [mask for mask in self.idle_masks if not is_met(mask, call)]
                call = logs.options.prepared(call)
                self.lacks_key |= logs.options.as_outlines and call.has_true_body
                if add_call(store, side, call, logs.reader, logs.options).hashed:
                    self._bodies[side].note(call)

    def rows(self, show_text: bool, baseline: Baseline | None) -> Iterator[Row]:
        pair_up(self._store, self._options)
        fetched = [
            bodies.fetch(wanted)
            for bodies, wanted in zip(self._bodies, self._plan(baseline), strict=True)
        ]
        for pair in self._pairs():
            _, old, new = pair
            sides = zip(_wanted(pair, baseline), fetched, strict=True)
            texts = [next(source) if request else None for request, source in sides]
            change = Change("unpaired", None, {})
            if old and new:
                has_both = _bodies_differ(pair) and all(texts)
                bodies = [decode(text) for text in texts if text and has_both]
                change = change_between(old, new, bodies, self._options)
            if baseline and old and change.verdict == "same-request" and "ignored" in change.notes:
                # What is ignored differs in every run, and the baseline is not to follow it.
                baseline.add(old, texts[OLD], self._options)
            elif baseline and new:
                baseline.add(new, texts[NEW], self._options)
            yield row_of(pair, change, show_text)

    def _plan(self, baseline: Baseline | None) -> list[list[Wanted]]:
        """The bodies to fetch from each log. Logs that cannot be compared are refused here."""
        plan: list[list[Wanted]] = [[], []]
        key_ids = set()
        for pair in self._pairs():
            for side, request in enumerate((pair.old, pair.new)):
                if request and request.cannot_be_masked:
                    raise Problem(f"{label(self._paths[side])}: {NEEDS_BODIES}")
                key_ids.add(request.key_id if request else None)
            for side, request in enumerate(_wanted(pair, baseline)):
                if request:
                    plan[side].append(Wanted(request.number, request.size, request.text_digest))
        refuse_several_keys(key_ids)
        return plan

    def _pairs(self) -> Iterator[Pair]:
        for case, *requests in self._store.pairs():
            yield Pair(case, *(each if each and each.is_readable else None for each in requests))


def _wanted(pair: Pair, baseline: Baseline | None) -> list[Request | None]:
    """Those of the two whose body is needed."""
    return [
        each
        if each
        and each.hashed
        and (_bodies_differ(pair) or (baseline and baseline.keeps_text(each)))
        else None
        for each in (pair.old, pair.new)
    ]


def _bodies_differ(pair: Pair) -> bool:
    _, old, new = pair
    return bool(old and new and are_in_one_form(old, new) and old.text_digest != new.text_digest)
