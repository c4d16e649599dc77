"""Whether two paired calls sent the same request, and where they did not.

Digests decide. `bodies` holds the two bodies, or the two outlines, if the logs have them and they
differ, and else is empty.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from samebytes.drift import block_changes
from samebytes.drift.options import Options
from samebytes.drift.outlines import outline_differences
from samebytes.drift.request import Request
from samebytes.drift.urls import path_less_model
from samebytes.prompts.blocks import host_of
from samebytes.values.differences import Difference, differences
from samebytes.values.pointers import ignored_inside, is_ignored, leaves_nothing

Notes = dict[str, Any]  # members of the row


class Change(NamedTuple):
    verdict: str
    differences: list[Difference] | None  # None if the logs cannot show where
    notes: Notes


def change_between(old: Request, new: Request, bodies: list[Any], options: Options) -> Change:
    notes = _outside_the_body(old, new, options.ignore_url)
    if old.refused or new.refused:
        verdict = "unchecked" if old.refused == new.refused and not notes else "request-changed"
        return Change(verdict, None, notes | {"refused": [old.refused, new.refused]})
    change = _in_the_body(old, new, bodies, options.ignore)
    if notes and change.verdict != "request-changed":
        return Change("request-changed", change.differences, notes)
    return change._replace(notes=notes | change.notes)


def are_in_one_form(old: Request, new: Request) -> bool:
    """Whether there are two bodies, or two outlines."""
    return bool(old.hashed and new.hashed) and old.key_id == new.key_id


def _outside_the_body(old: Request, new: Request, ignore_url: bool) -> Notes:
    notes: Notes = {}
    if old.url and new.url and not ignore_url:
        hosts = [host_of(old.url), host_of(new.url)]
        if None not in hosts and hosts[0] != hosts[1]:
            notes["url_hosts"] = hosts
        if path_less_model(old.url) != path_less_model(new.url):
            notes["url_path_changed"] = True
    if old.url_model and new.url_model and old.url_model != new.url_model:
        notes |= {"url_path_changed": True, "url_models": [old.url_model, new.url_model]}
    if None not in (old.headers, new.headers) and old.headers != new.headers:
        notes["headers_changed"] = True
    return notes


def _in_the_body(old: Request, new: Request, bodies: list[Any], ignore: tuple[str, ...]) -> Change:
    def changed(notes: Notes) -> Change:
        return Change("request-changed", _where(old, new, bodies, ignore), notes)

    both_logged, both_hashed = old.logged and new.logged, are_in_one_form(old, new)
    same_fingerprint = (
        old.logged == new.logged if both_logged else old.fingerprint == new.fingerprint
    )
    if both_hashed and same_fingerprint != (old.hashed == new.hashed):
        return changed({"fingerprints_contradict_bodies": True})

    notes: Notes = {}
    if both_hashed:
        if old.content != new.content:
            change = changed({})
            return change._replace(notes=_inside(change.differences, ignore) if new.key_id else {})
        if not same_fingerprint:
            notes = {"ignored": "outlines" if new.key_id else "bodies"}
    elif not same_fingerprint:
        notes = _ignoring_blocks(old, new, ignore) if ignore else {}
        if "ignored" not in notes:
            return changed(notes)
    elif (prompts := block_changes.under_one_rule(old, new)) and (
        rounded := not_ignored(block_changes.rounded_blocks(*prompts), ignore)
    ):
        return Change("request-changed", rounded, {})

    if notes and _is_all_ignored(new, bodies, ignore):
        return Change("unchecked", None, {"all_ignored": True})
    return _in_key_order(old, new, bodies, ignore, notes)


def _is_all_ignored(request: Request, bodies: list[Any], ignore: tuple[str, ...]) -> bool:
    if not bodies:
        return not request.blocks_less(ignore)
    return leaves_nothing(bodies[1]["shape"] if request.key_id else bodies[1], ignore)


def _in_key_order(
    old: Request, new: Request, bodies: list[Any], ignore: tuple[str, ...], notes: Notes
) -> Change:
    if not (old.order_is_known and new.order_is_known):
        return Change("same-request", [], notes | {"key_order_checked": False})
    if prompts := block_changes.under_like_rules(old, new):
        found = not_ignored(block_changes.reordered_blocks(prompts, bodies, new.url), ignore)
        verdict = "key-order" if found else "same-request"
        return Change(verdict, found, notes | {"key_order_checked": True})
    # Without rules for the API, only bodies in one order show that the model saw one order.
    if bodies and not new.key_id:
        is_checked = not not_ignored(differences(*bodies), ignore)
    else:
        is_checked = old.text_digest is not None and old.text_digest == new.text_digest
    return Change("same-request", [], notes | {"key_order_checked": is_checked})


def _ignoring_blocks(old: Request, new: Request, ignore: tuple[str, ...]) -> Notes:
    """`ignored` if nothing else differs; `ignore_unchecked`, if what is ignored may be all."""
    prompts = block_changes.under_one_rule(old, new)
    found = block_changes.changed_blocks(*prompts) if prompts else ()
    changed = [each for each in found if each.kind != "key-order"]
    markers = [prompt.caching and prompt.caching.marks for prompt in prompts or ()]  # in no digest
    if not changed or markers[0] != markers[1]:
        return {"ignore_unchecked": list(ignore)}
    if not (left := not_ignored(changed, ignore)):
        return {"ignored": "blocks"}
    return _inside(left, ignore)


def _inside(found: list[Difference] | None, ignore: tuple[str, ...]) -> Notes:
    """What is ignored within a block or a stub that changed may be all that did."""
    places = [each.pointer for each in found or () if each.kind == "changed"]
    unchecked = [each for each in ignore if any(ignored_inside(at, [each]) for at in places)]
    return {"ignore_unchecked": unchecked} if unchecked else {}


def _where(
    old: Request, new: Request, bodies: list[Any], ignore: tuple[str, ...]
) -> list[Difference] | None:
    if bodies:
        every = outline_differences(*bodies) if new.key_id else differences(*bodies)
        found = [each for each in every if each.kind != "key-order"]
        # An element that came or went at an ignored index has shifted those after it.
        return not_ignored(found, ignore) or found
    prompts = block_changes.under_like_rules(old, new)
    return not_ignored(block_changes.changed_blocks(*prompts), ignore) if prompts else None


def not_ignored(found: Iterable[Difference], ignore: tuple[str, ...]) -> list[Difference]:
    return [
        each
        for each in found
        if not (
            is_ignored(each.pointer, ignore) and is_ignored(each.origin or each.pointer, ignore)
        )
    ]
