"""Two runs of one program: read, paired and compared."""

from collections.abc import Iterable, Iterator

from samebytes.drift.baseline import Baseline
from samebytes.drift.bodies import Bodies, Wanted
from samebytes.drift.changes import Change, are_in_one_form, change_between
from samebytes.drift.options import Options
from samebytes.drift.outlines import refuse_several_keys
from samebytes.drift.pairing import add_call, pair_up
from samebytes.drift.store import NEW, OLD, Pair, Store
from samebytes.drift.verdicts import Row, row_of
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.values.exact_json import decode


class Runs:
    def __init__(self, store: Store, paths: tuple[str, str], options: Options) -> None:
        self._store = store
        self._options = options
        self._key_ids: set[str | None] = set()
        self._bodies = [Bodies(path, options) for path in paths]

    def read(self, side: int, calls: Iterable[Call], reader: Reader) -> None:
        for call in map(self._options.prepared, calls):
            request = add_call(self._store, side, call, reader, self._options)
            self._key_ids.add(request.key_id)
            refuse_several_keys(self._key_ids)
            if request.hashed:
                self._bodies[side].note(call)

    def rows(self, show_text: bool, baseline: Baseline | None) -> Iterator[Row]:
        pair_up(self._store, self._options)
        for pair, texts in self._pairs_with_bodies(baseline):
            _, old, new = pair
            change = Change("unpaired", None, {})
            if old and new:
                has_both = _bodies_differ(pair) and all(texts)
                bodies = [decode(text) for text in texts if text and has_both]
                change = change_between(old, new, bodies, self._options)
            if baseline and old and change.verdict == "same-request" and "ignored" in change.notes:
                # What is ignored differs in every run, and the baseline is not to follow it.
                baseline.add(old, texts[OLD])
            elif baseline and new:
                baseline.add(new, texts[NEW])
            yield row_of(pair, change, show_text)

    def _pairs_with_bodies(
        self, baseline: Baseline | None
    ) -> Iterator[tuple[Pair, list[bytes | None]]]:
        def wanted_of(pair: Pair) -> list[Wanted | None]:
            is_needed = _bodies_differ(pair)
            return [
                Wanted(each.number, each.size, each.text_digest)
                if each and each.hashed and (is_needed or (baseline and baseline.keeps_text(each)))
                else None
                for each in (pair.old, pair.new)
            ]

        plan = [wanted for pair in self._store.pairs() if any(wanted := wanted_of(pair))]
        fetched = [
            bodies.fetch([each for wanted in plan if (each := wanted[side])])
            for side, bodies in enumerate(self._bodies)
        ]
        for case, *requests in self._store.pairs():
            pair = Pair(case, *(each if each and each.is_readable else None for each in requests))
            sides = zip(wanted_of(pair), fetched, strict=True)
            yield pair, [next(texts) if wanted else None for wanted, texts in sides]


def _bodies_differ(pair: Pair) -> bool:
    _, old, new = pair
    return bool(old and new and are_in_one_form(old, new) and old.text_digest != new.text_digest)
