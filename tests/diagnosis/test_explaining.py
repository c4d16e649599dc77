"""Each kind of wrong service, as `verify` and `audit` explain it."""

import hashlib
import json
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import SECRET, assistant, chat, command, lines, record, schema, user

from samebytes import canonicalize, fingerprint
from samebytes.diagnosis.explanation import CAUSES
from samebytes.faults.entries.catalogue import model_with
from samebytes.faults.model.perform import perform
from samebytes.values.pointers import without

DATE = "2026-03-09T17:45:00.000Z"
TOOLS = [{"type": "function", "function": {"name": "f", "parameters": schema("order_id")}}]
TURNS = [{"role": "system", "content": "Be brief"}, user(SECRET)]
CONVERSE = "https://bedrock-runtime.us-east-1.amazonaws.com/model/nova/converse"


def sha(text):
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def single(number):
    return struct.unpack("f", struct.pack("f", number))[0]


def compact(value, **options):
    return json.dumps(value, separators=(",", ":"), **options)


# The body sent; the value hashed, or the hash; the kinds and faults; the differences.
KINDS = {
    "the SDK adds stream": (
        chat(stream=True, stream_options={"include_usage": True}),
        chat(),
        "added-by-sdk drops-stream",
        "/stream removed, /stream_options removed",
    ),
    "the SDK sets stream": (
        chat(stream=True),
        chat(stream=False),
        "added-by-sdk",
        "/stream changed",
    ),
    "a member at the top": (chat(seed=7, n=2), chat(n=2), "left-out", "/seed removed"),
    "a member by name": (
        chat(user("a") | {"name": "x"}, assistant("b") | {"name": "y"}),
        chat(user("a"), assistant("b")),
        "left-out",
        "/messages/0/name removed, /messages/1/name removed",
    ),
    "a system prompt put in later": (chat(*TURNS), chat(), "left-out", "/messages/0 removed"),
    "a list of members": (
        chat(seed=1, n=2, top_p=0.5, store=True),
        chat(),
        "left-out",
        "/seed removed, /n removed, /top_p removed, /store removed",
    ),
    "undefined as null": (chat(), chat(seed=None), "null-for-absent", "/seed added"),
    "undefined in each message": (
        chat(),
        chat(user(SECRET) | {"name": None}),
        "null-for-absent",
        "/messages/0/name added",
    ),
    "undefined as a word": (
        chat(),
        sha(canonicalize(chat(user=1)).decode().replace(":1}", ":undefined}")),
        "undefined-for-absent",
        "/user added",
    ),
    "many undefined": (
        chat(),
        chat() | dict.fromkeys(["seed", "stop", "temperature", "tools", "top_p", "user"]),
        "null-for-absent",
        "/seed added, /stop added, /temperature added, /tools added, /top_p added, /user added",
    ),
    "omitempty": (
        chat(),
        chat(temperature=0, user=""),
        "zero-for-absent",
        "/temperature added, /user added",
    ),
    "a Date": (
        chat(metadata={"at": DATE}),
        chat(metadata={"at": {}}),
        "date-as-object",
        "/metadata/at changed",
    ),
    "a URL": (
        chat(metadata={"link": "https://example.com/", "n": "1"}),
        chat(metadata={"link": {}, "n": "1"}),
        "value-as-object",
        "/metadata/link changed",
    ),
    "float32, widened in the hash": (
        chat(temperature=0.3),
        chat(temperature=single(0.3)),
        "widens-32-bit-floats",
        "/temperature changed",
    ),
    "float32, widened on the wire": (
        chat(temperature=single(0.3)),
        chat(temperature=0.3),
        "rounds-to-32-bit-floats",
        "/temperature changed",
    ),
    "float32 in one member": (
        chat(temperature=0.3, top_p=0.9),
        chat(temperature=single(0.3), top_p=0.9),
        "32-bit-float",
        "/temperature changed",
    ),
    "camel case, but not in a schema": (
        chat(tools=TOOLS, top_p=1),
        chat(tools=TOOLS, topP=1),
        "renamed",
        "/top_p removed, /topP added",
    ),
    "a wrapper's name": (
        chat(stop=["x"]),
        chat(stop_sequences=["x"]),
        "renamed",
        "/stop removed, /stop_sequences added",
    ),
    "a struct with no tags": (
        chat(),
        {"Model": "gpt", "Messages": [{"Role": "user", "Content": SECRET}]},
        "renamed",
        "/model removed, /messages removed, /Model added, /Messages added",
    ),
    "the messages alone": (chat(*TURNS), TURNS, "part-only", " changed"),
    "the prompt's own text": (chat(*TURNS), sha(SECRET), "part-only", ""),
    "the text as a string": (
        chat(),
        fingerprint(json.dumps(chat())),
        "body-as-string",
        " changed",
    ),
    "pairs in the order that they came": (
        {"seed": 4, "model": "gpt"},
        sha("seed: 4model: gpt"),
        "not-json",
        "",
    ),
    "a promise": (chat(), {}, "nothing-hashed", "/model removed, /messages removed"),
    "a replacer array": (
        chat(),
        chat({}),
        "drops-nested-names",
        "/messages/0/role removed, /messages/0/content removed",
    ),
    "unsorted, in another order than was sent": (
        {"messages": TURNS, "model": "gpt"},
        sha(compact(chat(*TURNS))),
        "keys-unsorted",
        "",
    ),
    "a rare fault": (chat(), sha(json.dumps(chat(), sort_keys=True, indent=4)), "indents-by-4", ""),
    "Node: undefined, a Date and stream": (
        chat(metadata={"at": DATE}, stream=True),
        chat(metadata={"at": {}}, seed=None, top_p=None),
        "added-by-sdk date-as-object null-for-absent drops-stream",
        "/metadata/at changed, /stream removed, /seed added, /top_p added",
    ),
    "Go: omitempty, float32 and stream": (
        chat(top_p=0.9, stream=True),
        chat(top_p=single(0.9), stream=False, temperature=0),
        "added-by-sdk zero-for-absent widens-32-bit-floats",
        "/top_p changed, /stream changed, /temperature added",
    ),
    "JSON.stringify, stream and a short hash": (
        chat(stream=True),
        sha(compact(chat()))[7:23],
        "added-by-sdk keys-unsorted drops-stream hash-without-prefix hash-cut-to-16",
        "/stream removed",
    ),
    "MD5 and the last member": (
        chat(x=1),
        hashlib.md5(canonicalize(chat()), usedforsecurity=False).hexdigest(),
        "left-out hash-without-prefix hash-is-md5",
        "/x removed",
    ),
    "members that happen to be false": (
        chat(stream=False, store=False),
        sha(compact(chat())),
        "left-out keys-unsorted",
        "/stream removed, /store removed",
    ),
    "empty members at any depth": (
        chat(user("a") | {"name": ""}, store=False),
        chat(user("a")),
        "drops-empty-members",
        "/messages/0/name removed, /store removed",
    ),
    "the first member": (chat(a=1), chat(), "left-out", "/a removed"),
}


def verified(*pairs, **members):
    log = [
        record(sent, request_fp=own if isinstance(own, str) else fingerprint(own), **members)
        for sent, own in pairs
    ]
    return command("verify", "--jsonl", "-", stdin=lines(log)).rows


def names(row):
    return {*row["slips"], *row["faults"]}


def listed(row):
    return {f"{each['pointer']} {each['kind']}" for each in row["differences"]}


@pytest.mark.parametrize(("sent", "own", "causes", "changes"), KINDS.values(), ids=list(KINDS))
def test_each_kind(sent, own, causes, changes):
    [row] = verified((sent, own))
    assert (row["verdict"], names(row)) == ("mismatch", set(causes.split()))
    assert listed(row) == set(filter(None, changes.split(", ")))


def test_every_kind_has_a_case():
    covered = {name for _, _, causes, _ in KINDS.values() for name in causes.split()}
    assert set(CAUSES) - covered == {"model-from-path"}
    sent = {"messages": [user([{"text": "hi"}])]}
    [row] = verified((sent, sent | {"modelId": "nova"}), url=CONVERSE)
    assert (row["slips"], listed(row)) == (["model-from-path"], {"/modelId added"})


def test_a_part_is_named():
    rows = verified((chat(*TURNS), TURNS), (chat(*TURNS), sha(SECRET)))
    assert [row["part"] for row in rows] == ["/messages", "/messages/1/content"]


def test_a_member_of_another_call_is_tried_as_null():
    first = chat(tenant="a", metadata={"trace": "t", "n": "1"})
    second = chat(metadata={"n": "1"}), chat(tenant=None, metadata={"trace": None, "n": "1"})
    _, row = verified((first | {"stream": True}, first), second)
    assert listed(row) == {"/tenant added", "/metadata/trace added"}


def test_a_small_call_shows_what_to_try_on_a_large_one():
    sent, own, causes, _ = KINDS["Node: undefined, a Date and stream"]
    long = {"messages": [user("word " * 400_000)]}
    _, row = verified((sent, own), (sent | long, own | long))
    assert names(row) == set(causes.split())


def test_a_body_that_a_database_reordered_at_every_depth():
    own = {"who": "ann", "did": "pay", "details": {"total": 3, "order": 7, "coin": "EUR"}}
    stored = {"did": "pay", "who": "ann", "details": {"coin": "EUR", "order": 7, "total": 3}}
    [row] = verified((stored, sha(compact(own))))
    assert (names(row), listed(row)) == ({"keys-unsorted"}, set())


def test_names_that_are_sorted_by_chance_are_not_blamed_on_a_sort():
    own = {"act": "pay", "by": "ann", "details": {"total": 3, "coin": "EUR"}}
    stored = {name: own[name] for name in ("by", "act", "details")}
    as_text = record(stored, request_fp=sha(compact(own)))
    for entry, fault in (
        (as_text, "sorts-top-level-only"),
        (as_text | {"body": stored}, "keys-unsorted"),
    ):
        assert command("verify", "--jsonl", "-", stdin=lines([entry])).rows[0]["faults"] == [fault]


@pytest.mark.parametrize("turn", [user("a"), {"content": "a", "role": "user"}])
def test_of_sorts_that_give_the_same_bytes_the_commonest_is_named(turn):
    bias = {"198": -5, "1734": -100, "50256": -100}
    own = {"logit_bias": bias, "messages": [{"content": "a", "role": "user"}], "model": "gpt"}
    [row] = verified((chat(turn, logit_bias=bias), sha(compact(own))))
    assert names(row) == {"integer-keys-first"}


def test_a_nested_member_that_only_a_right_call_shows():
    failed, done = {"event": {"id": 1, "reason": "disk"}}, {"event": {"id": 2}}
    _, row = verified((failed, failed), (done, sha('{"event":{"id":2,"reason":undefined}}')))
    assert (names(row), listed(row)) == ({"undefined-for-absent"}, {"/event/reason added"})


def test_a_body_that_is_an_array():
    [row] = verified(([{"a": {"b": {"c": 1, "d": 2}}}], [{"a": {"b": {"c": 1}}}]))
    assert (names(row), listed(row)) == ({"left-out"}, {"/0/a/b/d removed"})


def test_an_earlier_mistake_is_not_blamed_where_it_has_no_part():
    sent, own, _, _ = KINDS["Node: undefined, a Date and stream"]
    _, row = verified((sent, own), (chat(stream=True), chat()))
    assert (names(row), listed(row)) == ({"added-by-sdk", "drops-stream"}, {"/stream removed"})


def test_nothing_is_said_of_a_hash_that_no_guess_gives():
    [row] = verified((chat(stream=True), chat(user("another prompt"))))
    assert (names(row), row["differences"], row["diagnosed"]) == (set(), [], True)


LONG = chat(
    *(user(f"{n} caf\u00e9 <b> and/or " + "word " * 650) | {"name": None} for n in range(300)),
    stream=True,
)


@pytest.mark.parametrize(
    ("own", "causes"),
    [
        (without(LONG, ["/stream"]) | {"seed": None}, "added-by-sdk null-for-absent drops-stream"),
        (sha(json.dumps(LONG, sort_keys=True)), "escapes-non-ascii spaces-after-separators"),
        (without(LONG, ["/messages/*/name"]), "drops-null-members"),
        (sha(canonicalize(LONG).decode().replace("/", "\\/")), "escapes-slash"),
    ],
    ids=["edits", "python", "nulls", "slash"],
)
def test_a_megabyte(own, causes):
    [row] = verified((LONG, own))
    assert names(row) == set(causes.split())


VALUES = st.recursive(
    st.none() | st.booleans() | st.sampled_from([0, 1.0, 0.7, 1e300, "", "\u00e9<", DATE]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["a", "a_b", "aB", "", "~/"]), inner, max_size=3)
    ),
    max_leaves=6,
)
BODIES = st.dictionaries(
    st.sampled_from(["messages", "stream", "top_p", "topP", "", "\U0001f600", "\uffff"]), VALUES
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(BODIES.filter(bool), st.data())
def test_a_member_that_is_left_out_is_always_found_and_truly_named(body, data):
    name = data.draw(st.sampled_from(sorted(body)))
    own = {other: value for other, value in body.items() if other != name}
    entry = record(body, request_fp=fingerprint(own))
    [row] = command("verify", "--jsonl", "--show-text", "-", stdin=lines([entry])).rows
    assert names(row)
    if "part" not in row:
        assert listed(row) == {f"/{name} removed"}
        model = model_with(frozenset(row["faults"]))
        assert perform(model, "fingerprint", json.dumps(own).encode()) == fingerprint(own)
