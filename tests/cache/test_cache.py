"""Which earlier call `cache` compares with, what it remembers, and what it prints."""

import json
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import SECRET, assistant, chat, claude, command, lines, record, recorded, user

from samebytes.cache import history as pairing


def cache(*entries, flags=("--jsonl",)):
    return command("cache", *flags, "-", stdin=lines(entries))


def compared(*entries):
    return [(row["verdict"], row["against"]) for row in cache(*entries).rows]


def talk(*texts, system="s"):
    turns = [(assistant if n % 2 else user)(text) for n, text in enumerate(texts)]
    return claude(*turns, system=system)


def test_a_session_comes_first():
    log = [record(talk(text), session=name) for name, text in ("ax", "by", "ay")]
    assert compared(*log) == [("first", None), ("new", 1), ("broke", 1)]


def test_without_a_session_a_call_is_held_to_the_one_it_continues():
    log = [talk("a", system="9:00"), talk("b", system="9:01"), talk("a", "r", "c", system="9:01")]
    assert compared(*log) == [("first", None), ("new", 1), ("broke", 1)]


def test_only_like_is_compared_with_like():
    later = recorded(claude(user("other")), session="s")
    later["blocks"]["rules"] = "anthropic/99"
    log = [record(claude(), session="s"), record(chat(), session="s"), later]
    assert compared(*log, recorded(claude(), session="s")) == [("first", None)] * 3 + [
        ("intact", 1)
    ]


def by_the_book(earlier, call):
    """The manual's second and third rules, with no index. A call is a system text and its turns."""
    turns = list(enumerate(call[1]))
    replies = [place for place, _ in turns if place % 2]
    history = {(place % 2, text) for place, text in turns[: replies[-1] if replies else 0]}

    def merit(numbered):
        number, (system, texts) = numbered
        held = len(history & {(place % 2, text) for place, text in enumerate(texts)})
        pairs = zip([system, *texts], [call[0], *call[1]], strict=False)
        leading = [*(a == b for a, b in pairs), False].index(False)
        return held, -len(texts) if held else 0, leading, number

    return max(earlier, key=merit, default=[None])[0]


conversations = st.tuples(st.sampled_from("st"), st.lists(st.sampled_from("abc"), max_size=6))


@given(st.lists(conversations, min_size=1, max_size=12), st.integers(2, 12))
def test_the_index_chooses_as_the_rules_say(calls, remembered):
    bodies = [
        talk(*texts, system=system) | ({} if texts else {"messages": []}) for system, texts in calls
    ]
    with patch.object(pairing, "MAX_CALLS", remembered):
        chosen = [against for _, against in compared(*bodies)]
    numbered = list(enumerate(calls, 1))
    assert chosen == [by_the_book(numbered[:n][-remembered:], call) for n, call in enumerate(calls)]


def test_a_session_outlives_the_window_of_calls(monkeypatch):
    monkeypatch.setattr(pairing, "MAX_BLOCKS", 6)
    log = [record(talk(text), session=text) for text in "abcd"]
    assert compared(*log, talk("a"))[-1] == ("new", 4)
    assert compared(*log, log[0])[-1] == ("intact", 1)


def test_with_the_text_forgotten_it_still_names_the_block(monkeypatch):
    monkeypatch.setattr(pairing, "MAX_TEXT_BYTES", 0)
    row = cache(chat(user("a")), chat(user("b"))).rows[1]
    assert (row["pointer"], row["kind"]) == ("/messages/0", "changed")


def test_recent_stays_within_its_capacity():
    recent = pairing.Recent(10_000)
    for key in [*range(50), 45, 50]:
        recent.update({key: bytes(1300)})
    assert [key for key in range(51) if recent.get(key)] == [45, 46, 47, 48, 49, 50]


def test_a_timestamp_in_every_system_prompt_stands_out():
    log = [talk(f"question {n}", system=f"It is 9:0{n}.") for n in range(6)]
    done = cache(*log, flags=())
    assert (done.status, done.out.splitlines()[-1]) == (0, "  new at /system (system): 5 calls")
    places = json.loads(cache(*log, flags=["--json"]).out)["summary"]["places"]
    assert places == [{"verdict": "new", "level": "system", "pointer": "/system", "calls": 5}]


@pytest.mark.parametrize(
    "usage",
    [
        {"input_tokens": 1, "cache_read_input_tokens": 7, "cache_creation_input_tokens": 2},
        {"prompt_tokens": 10, "prompt_tokens_details": {"cached_tokens": 7}},
        {"input_tokens": 10, "input_tokens_details": {"cached_tokens": 7}},
    ],
)
def test_the_provider_s_count_stands_beside_the_verdict(usage):
    out = cache(record(chat(), usage=usage), flags=()).out
    assert out.startswith("call 1: first (7 of 10 tokens cached)\n")


@pytest.mark.parametrize("form", [[], ["--json"], ["--jsonl"]])
@pytest.mark.parametrize("new", [chat(user(SECRET + "!")), chat(user("b"))])
def test_text_is_shown_only_on_request(form, new):
    old = chat(user(SECRET), user("b"))
    assert SECRET not in cache(old, new, flags=form).out
    assert SECRET in cache(old, new, flags=[*form, "--show-text"]).out


def test_a_redacted_body_gives_way_to_the_blocks():
    masked = recorded(chat()) | {"body": json.dumps(chat(user("***"))), "body_altered": "redacted"}
    assert compared(chat(), masked)[1] == ("intact", 1)


@pytest.mark.parametrize("content", ["NaN", '{"type": 1, "type": 2}', '"\\ud800"'])
def test_a_refused_body_is_reported(content):
    body = json.dumps(claude(user([None]))).replace("null", content)
    done = cache({"url": "/v1/messages", "body": body})
    assert (done.status, done.verdicts) == (2, ["unknown"])


def test_damaged_blocks_are_reported():
    done = cache(recorded(chat()) | {"blocks": {"rules": "chat/1", "digests": ["?"]}})
    assert (done.status, done.err) == (
        2,
        "samebytes: standard input:1: the record's blocks are damaged\n",
    )


def test_nothing_to_compare_is_never_a_pass():
    done = cache(record(chat()) | {"body": None})
    assert done.status == 2
    assert "nothing to compare" in done.err
