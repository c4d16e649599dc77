"""Whether two paired calls sent the same request, and where they did not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from samebytes.drift.request import Opened, Summary
from samebytes.drift.urls import host_of, path_less_model
from samebytes.prompts.block_differences import changes_outside, inside
from samebytes.prompts.blocks import Block, Outline
from samebytes.prompts.versions import comparable
from samebytes.providers.common.prompt import HARMLESS, UNKNOWN
from samebytes.values.alignment import align
from samebytes.values.differences import Difference, differences
from samebytes.values.pointers import ignored_inside, is_ignored, leaves_nothing

Notes = dict[str, Any]


class Comparison(NamedTuple):
    kind: Literal["none", "key-order", "request", "unknown"]
    differences: Iterable[Difference] | None  # None if the logs cannot show where
    notes: Notes


def change_between(
    old: Opened, new: Opened, ignore: tuple[str, ...], ignore_url: bool
) -> Comparison:
    was, now = old.request, new.request
    notes = _beside_the_body(was, now, ignore_url)
    sent_differently = bool(notes)
    if was.refused or now.refused:
        notes["refused"] = [was.refused, now.refused]
        unknown = was.refused == now.refused and not sent_differently
        return Comparison("unknown" if unknown else "request", None, notes)
    logged, hashed = (was.logged, now.logged), (was.hashed, now.hashed)
    agreements = {ours == theirs for ours, theirs in (logged, hashed) if None not in (ours, theirs)}
    if len(agreements) > 1:
        notes["fingerprints_contradict_bodies"] = True
    same = all(agreements or [was.fingerprint == now.fingerprint])
    if ignore and not same and len(agreements) < 2:
        notes |= _ignoring(old, new, ignore)
        same = "ignored" in notes
    if not same:
        return Comparison("request", _changes(old, new, ignore), notes)
    if sent_differently:
        notes.pop("ignored", None)
        return Comparison("request", [], notes)
    if "ignored" in notes and _all_is_ignored(new, ignore):
        return Comparison("unknown", None, {"all_ignored": True})
    return _within_one_fingerprint(old, new, ignore, notes)


def _beside_the_body(was: Summary, now: Summary, ignore_url: bool) -> Notes:
    notes: Notes = {}
    if was.url and now.url and not ignore_url:
        hosts = [host_of(was.url), host_of(now.url)]
        if None not in hosts and hosts[0] != hosts[1]:
            notes["url_hosts"] = hosts
        if path_less_model(was.url) != path_less_model(now.url):
            notes["url_path_changed"] = True
    if was.url_model and now.url_model and was.url_model != now.url_model:
        notes |= {"url_models": [was.url_model, now.url_model], "url_path_changed": True}
    if None not in (was.headers, now.headers) and was.headers != now.headers:
        notes["headers_changed"] = True
    return notes


def _all_is_ignored(call: Opened, ignore: tuple[str, ...]) -> bool:
    if call.request.hashed:
        return leaves_nothing(call.body, ignore)
    blocks = call.outline.prefix + call.outline.rest if call.outline else []
    return all(is_ignored(block.pointer, ignore) for block in blocks)


def _ignoring(old: Opened, new: Opened, ignore: tuple[str, ...]) -> Notes:
    """`ignored` says what shows that nothing else differs; `ignore_unchecked`, what may be all."""
    if old.request.heeded and new.request.heeded:
        return {"ignored": "bodies"} if old.request.heeded == new.request.heeded else {}
    outlines = _of_one_rule(old, new)
    found = _changed_blocks(*outlines) if outlines else ()
    changed = [each for each in found if each.kind != "key-order"]
    heeded = list(_heeded(changed, ignore))
    if not (outlines and changed) or _marks(outlines[0]) != _marks(outlines[1]):
        return {"ignore_unchecked": list(ignore)}
    if not heeded:
        return {"ignored": "blocks"}
    hidden = [ignored_inside(each.pointer, ignore) for each in heeded if each.kind == "changed"]
    pointers = [pointer for pointer in ignore if any(pointer in each for each in hidden)]
    return {"ignore_unchecked": pointers} if pointers else {}


def _marks(outline: Outline) -> object:
    """No digest covers a cache marker."""
    return outline.caching and outline.caching.marks


def _heeded(found: Iterable[Difference], ignore: tuple[str, ...]) -> Iterator[Difference]:
    for each in found:
        places = (each.pointer, each.origin or each.pointer)
        if not all(is_ignored(place, ignore) for place in places):
            yield each


def _of_one_rule(old: Opened, new: Opened) -> tuple[Outline, Outline] | None:
    """A body is cut by today's rules, which the record beside it may not have had."""
    for was, now in ((old.outline, new.outline), (old.logged_outline, new.logged_outline)):
        if was and now and was.rules == now.rules:
            return was, now
    return None


def _like_outlines(old: Opened, new: Opened) -> tuple[Outline, Outline] | None:
    """Under two versions of the rules, less the blocks that they cut differently."""
    was, now = old.outline, new.outline
    return _of_one_rule(old, new) or (comparable(was, now) if was and now else None)


def _within_one_fingerprint(
    old: Opened, new: Opened, ignore: tuple[str, ...], notes: Notes
) -> Comparison:
    was, now = old.request, new.request
    has_bodies = was.hashed and now.hashed
    ours, theirs = ((each.body_key if has_bodies else each.blocks_key) for each in (was, now))
    if ours and ours == theirs:
        return Comparison("none", [], notes | {"key_order_checked": True})
    outlines = _like_outlines(old, new)
    in_bodies = list(_heeded(differences(old.body, new.body), ignore)) if has_bodies else None
    if in_bodies is None:
        rounded = list(_heeded(_rounded_blocks(old, new), ignore))
    else:
        rounded = [found for found in in_bodies if found.kind == "precision"]
    if rounded:
        return Comparison("request", rounded, notes)
    if outlines and (reordered := list(_heeded(_reordered(*outlines, new.body), ignore))):
        return Comparison("key-order", reordered, notes | {"key_order_checked": True})
    # Without rules for the API, only bodies in one order show that the model saw one order.
    checked = outlines is not None or in_bodies == []
    return Comparison("none", [], notes | {"key_order_checked": checked})


def _rounded_blocks(old: Opened, new: Opened) -> Iterator[Difference]:
    """Blocks keep every digit of an integer, which a fingerprint does not."""
    if outlines := _of_one_rule(old, new):
        # The model's block may stand for the URL's path, which is compared apart.
        was, now = (
            {(b.slot, b.pointer): b.sorted_digest for b in o.prefix + o.rest if b.level != "model"}
            for o in outlines
        )
        for (slot, pointer), digest in now.items():
            if was.get((slot, pointer), digest) != digest:
                yield Difference(pointer, "precision")


def _reordered(old: Outline, new: Outline, body: object) -> Iterator[Difference]:
    texts = old.texts | new.texts
    was = {(block.level, block.tag, block.pointer): block for block in old.prefix + old.rest}
    for block in new.prefix + new.rest:
        before = was.get((block.level, block.tag, block.pointer), block)
        if before.digest != block.digest:
            found = inside(before, block, texts.get, body)
            yield from (each for each in found if each.kind == "key-order")


def _changes(old: Opened, new: Opened, ignore: tuple[str, ...]) -> Iterable[Difference] | None:
    if old.request.hashed and new.request.hashed:
        found = [each for each in differences(old.body, new.body) if each.kind != "key-order"]
        # An element that came or went at an ignored index has shifted those after it.
        return list(_heeded(found, ignore)) or found
    outlines = _like_outlines(old, new)
    return _heeded(_changed_blocks(*outlines), ignore) if outlines else None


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
