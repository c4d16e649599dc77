"""The stored pairs are held to the pinned SDKs' request types. `nox -s vectors` adds new ones."""

import json

import pytest
from suite.stored import PAIR_FILES
from tools import fill_pairs
from tools.key_pairs.apis import APIS
from tools.key_pairs.sdk_types import Array, Choice, Map, Member, Object, Words, request_type

from samebytes.values.pointers import steps_of

pytestmark = pytest.mark.parametrize("api", APIS)
# Gemini's system instruction has no role, and any model's name will do.
UNCHECKED = {"systemInstruction", "model"}


def fits(value, node):
    """A member that the type lacks is allowed, since some pairs are about those."""
    if value is None or node is object:
        return True
    if isinstance(node, Choice):
        return any(fits(value, option) for option in node.options)
    if isinstance(node, Words):
        return value in node.words
    if isinstance(node, Array):
        return isinstance(value, list) and all(fits(item, node.item) for item in value)
    if isinstance(node, Map):
        return isinstance(value, dict) and all(fits(item, node.value) for item in value.values())
    if isinstance(node, Object):
        return isinstance(value, dict) and all(
            m.name in UNCHECKED or fits(value[m.name], m.node)
            if m.name in value
            else not m.required
            for m in node.members
        )
    return type(value) is node or (node is float and type(value) is int)


def members_in(node):
    """Each member that can vary, at any depth, with its type."""
    if isinstance(node, Object):
        for member in node.members:
            is_constant = isinstance(member.node, Words) and len(member.node.words) == 1
            if not is_constant and member.name not in ("role", "type"):  # these choose the type
                yield member
            yield from members_in(member.node)
    elif isinstance(node, Choice):
        for option in node.options:
            yield from members_in(option)
    elif isinstance(node, Array | Map):
        yield from members_in(node[0])


def members_on(steps, value, node, is_free):
    """The members that a pointer goes through. Under a free one, all count."""
    if isinstance(node, Choice):
        for option in node.options:
            if fits(value, option):
                yield from members_on(steps, value, option, is_free)
    elif not steps:
        yield from members_in(node) if is_free else ()
    elif isinstance(node, Array):
        yield from members_on(steps[1:], value[int(steps[0])], node.item, is_free)
    elif isinstance(node, Map) and steps[0] in value:
        yield from members_on(steps[1:], value[steps[0]], node.value, is_free)
    elif isinstance(node, Object) and steps[0] in value:
        for member in node.members:
            if member.name == steps[0]:
                yield member
                yield from members_on(steps[1:], value[steps[0]], member.node, is_free)


def uncovered(api, root):
    covered = {
        member[:2]
        for pair in PAIR_FILES[api]["pairs"]
        if pair["change"] in ("value", "default")
        for member in members_on(
            steps_of(pair["pointer"]), json.loads(pair["b"]), root, pair["expect"] == "free"
        )
    }
    return {member.name for member in members_in(root) if member[:2] not in covered}


def test_every_request_fits_the_sdk_s_type(api):
    root, pairs = request_type(api), PAIR_FILES[api]["pairs"]
    assert [p["id"] for p in pairs if not all(fits(json.loads(p[s]), root) for s in "ab")] == []


def test_every_member_of_the_sdk_s_type_has_a_pair(api):
    assert uncovered(api, request_type(api)) == set()


def test_a_member_that_an_sdk_adds_is_noticed(api):
    root = Object((*request_type(api).members, Member("brand_new", int, False)))
    assert uncovered(api, root) == {"brand_new"}


def test_every_pair_that_the_sources_give_is_stored(api):
    stored = {pair["id"] for pair in PAIR_FILES[api]["pairs"]}
    assert {pair["id"] for pair in fill_pairs.pairs_of(APIS[api], "0.0.0")} <= stored
