"""Why two runs differ, case by case."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from samebytes._fast import fingerprint
from samebytes.files.reading import Named
from samebytes.reference.errors import InputError
from samebytes.traffic.cache.block_differences import changes_outside, inside
from samebytes.traffic.cache.blocks import Block, Outline
from samebytes.traffic.cache.logged_blocks import BadBlocks, outline_of
from samebytes.traffic.comparing.alignment import align
from samebytes.traffic.comparing.differences import Difference, differences
from samebytes.traffic.logs.call import Call
from samebytes.traffic.logs.reader import Reader
from samebytes.traffic.logs.retries import last_attempts
from samebytes.traffic.providers.common.api import HARMLESS, UNKNOWN

# Each verdict, in the order tried, with where to look.
LOOK_AT = {
    "unpaired": "run",
    "key-order": "pipeline",
    "same-request": "provider",
    "request-changed": "pipeline",
    "template-changed": "template",
}
FINDINGS = ("unpaired", "key-order", "request-changed")
MAX_DIFFERENCES = 20

Pair = tuple[str | int, Call | None, Call | None]


class Drift:
    def __init__(self, reader: Reader, show_text: bool) -> None:
        self.verdicts = Counter(dict.fromkeys(LOOK_AT, 0))
        self.look_at: Counter[str] = Counter()
        self.models_changed = 0
        self._reader = reader
        self._show_text = show_text

    def rows(
        self, pairs: Iterable[Pair], advance: Callable[[float], None]
    ) -> Iterator[dict[str, Any]]:
        for done, pair in enumerate(pairs, 1):
            row = _row(self._reader, pair, self._show_text)
            self.verdicts[row["verdict"]] += 1
            self.look_at[row["look_at"]] += 1
            self.models_changed += row["response_model_changed"]
            advance(done)
            yield row


def pairs_of(reader: Reader, old_log: Named, new_log: Named) -> list[Pair]:
    """Empty if either log gave no call."""
    old, new = (last_attempts(reader.calls([log])) for log in (old_log, new_log))
    if not (old and new):
        return []
    by_case = all(any(call.case is not None for call in run) for run in (old, new))
    waiting: defaultdict[str | int, deque[Call]] = defaultdict(deque)
    for key, call in _keyed(new, by_case):
        waiting[key].append(call)
    pairs: list[Pair] = [
        (key, call, waiting[key].popleft() if waiting[key] else None)
        for key, call in _keyed(old, by_case)
    ]
    return pairs + [(key, None, call) for key, calls in waiting.items() for call in calls]


def _keyed(run: list[Call], by_case: bool) -> Iterator[tuple[str | int, Call]]:
    """Without a case, the position. A bad line keeps its own, so that later calls still pair."""
    without_case = 0
    for call in run:
        if by_case and call.case is not None:
            yield call.case, call
        else:
            without_case += 1
            yield without_case + call.bad_lines_before, call


class _Side(NamedTuple):
    call: Call
    body: Any
    hashed: str | None  # the body's fingerprint, if the log has the true body
    outline: Outline | None


def _side(reader: Reader, call: Call) -> _Side | None:
    try:
        body = call.body_value() if call.has_true_body else None
        hashed = fingerprint(body) if call.has_true_body else None
        side = _Side(call, body, hashed, outline_of(call, body))
    except InputError as error:
        reader.reject_body(call, error.code)
        return None if call.request_fp is None else _Side(call, None, None, None)
    except BadBlocks as damage:
        reader.reject(call, str(damage))
        side = _Side(call, body, hashed, None)
    if call.request_fp is None and hashed is None:
        reader.reject(call, "the record has neither a request_fp nor the body that was sent")
        return None
    return side


def _row(reader: Reader, pair: Pair, show_text: bool) -> dict[str, Any]:
    case, *calls = pair
    old, new = (call and _side(reader, call) for call in calls)
    verdict, found, notes = _judge(old, new) if old and new else ("unpaired", None, {})
    models = [call and call.response_model for call in calls]
    versions = [call and call.template_version for call in calls]
    # A new template may reorder a schema on purpose.
    from_template = verdict == "key-order" and versions[0] != versions[1]
    row: dict[str, Any] = {
        "case": case,
        "verdict": verdict,
        "look_at": "template" if from_template else LOOK_AT[verdict],
        "calls": [side and side.call.number for side in (old, new)],
        "template_versions": versions,
        "response_models": models,
        "response_model_changed": None not in models and models[0] != models[1],
    }
    if found is not None:
        row["differences"] = [each.row(show_text) for each in islice(found, MAX_DIFFERENCES)]
        row["more_differences"] = sum(1 for _ in found)
    return row | notes


def _judge(old: _Side, new: _Side) -> tuple[str, Iterator[Difference] | None, dict[str, Any]]:
    notes: dict[str, Any] = {}
    logged, hashed = (old.call.request_fp, new.call.request_fp), (old.hashed, new.hashed)
    agreements = {ours == theirs for ours, theirs in (logged, hashed) if None not in (ours, theirs)}
    if len(agreements) > 1:
        notes["fingerprints_contradict_bodies"] = True
    if len({urlsplit(side.call.url).path for side in (old, new) if side.call.url}) > 1:
        notes["url_path_changed"] = True
    if all(agreements or [(logged[0] or hashed[0]) == (logged[1] or hashed[1])]):
        return _same_fingerprint(old, new, notes)
    same_template = old.call.template_version == new.call.template_version
    return "request-changed" if same_template else "template-changed", _changes(old, new), notes


def _like_outlines(old: _Side, new: _Side) -> tuple[Outline, Outline] | None:
    if old.outline and new.outline and old.outline.rules == new.outline.rules:
        return old.outline, new.outline
    return None


def _same_fingerprint(
    old: _Side, new: _Side, notes: dict[str, Any]
) -> tuple[str, Iterator[Difference], dict[str, Any]]:
    in_bodies = list(differences(old.body, new.body)) if old.hashed and new.hashed else None
    outlines = _like_outlines(old, new)
    reordered = list(_reordered(*outlines, new.body)) if outlines else []
    if reordered:
        return "key-order", iter(reordered), notes | {"key_order_checked": True}
    rounded = [found for found in in_bodies or () if found.kind == "precision"]
    # Without rules for the API, only bodies in one order show that the model saw one order.
    checked = outlines is not None or in_bodies == rounded
    return "same-request", iter(rounded), notes | {"key_order_checked": checked}


def _reordered(old: Outline, new: Outline, body: object) -> Iterator[Difference]:
    texts = old.texts | new.texts
    was = {(block.level, block.tag, block.pointer): block for block in old.prefix + old.rest}
    for block in new.prefix + new.rest:
        before = was.get((block.level, block.tag, block.pointer), block)
        if before.digest != block.digest:
            found = inside(before, block, texts.get, body)
            yield from (each for each in found if each.kind == "key-order")


def _changes(old: _Side, new: _Side) -> Iterator[Difference] | None:
    """None if the logs cannot show where."""
    if old.hashed and new.hashed:
        return (found for found in differences(old.body, new.body) if found.kind != "key-order")
    outlines = _like_outlines(old, new)
    return _changed_blocks(*outlines) if outlines else None


def _changed_blocks(old: Outline, new: Outline) -> Iterator[Difference]:
    slots: defaultdict[object, tuple[list[Block], list[Block]]] = defaultdict(lambda: ([], []))
    for side, outline in enumerate((old, new)):
        for block in outline.prefix:
            slots[block.slot][side].append(block)
    for was, now in slots.values():
        digests = [[block.sorted_digest for block in blocks] for blocks in (was, now)]
        for i, j, moved in align(digests[0], digests[1]):
            if i is not None and j is not None:
                if moved:
                    yield Difference(now[j].pointer, "moved", origin=was[i].pointer)
                elif was[i].digest != now[j].digest:
                    yield from inside(was[i], now[j], lambda _: None, None)
            elif i is not None:
                yield Difference(was[i].pointer, "removed")
            elif j is not None:
                yield Difference(now[j].pointer, "added")
    yield from changes_outside(old, new, (HARMLESS, UNKNOWN))
