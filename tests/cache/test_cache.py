"""Which earlier call `cache` compares with, what it remembers, and what it prints."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import SECRET, assistant, chat, claude, command, lines, record, recorded, user

from samebytes.cache import history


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


@given(st.lists(st.integers(0, 3), min_size=1, max_size=25), st.booleans())
def test_each_call_is_held_to_the_last_of_its_conversation(turns, is_stamped):
    """All repeat the same words. A stamp changes the system prompt in every call."""
    said, last, log, expected = {}, {}, [], {}
    for number, name in enumerate(turns, 1):
        if name in said:
            said[name] += ["ok", "go on"]
            expected[number] = "broke" if is_stamped else "intact", last[name]
        else:
            said[name] = [f"question {name}"]
        last[name] = number
        log.append(talk(*said[name], system=str(number * is_stamped)))
    found = dict(enumerate(compared(*log), 1))
    assert {number: found[number] for number in expected} == expected


def test_a_turn_that_is_asked_again_follows_the_turn_before_it():
    log = [talk("a"), talk("a", "r", "b"), talk("a", "r", "c")]
    assert compared(*log)[2] == ("intact", 1)


@pytest.mark.parametrize("has_sessions", [False, True])
def test_a_busy_log_hides_no_break(has_sessions):
    def call(name, *texts, system="s"):
        body = talk(name, *texts, system=system)
        return {"body": body, "session": name if has_sessions else None}

    others = [call(f"other {number}") for number in range(2100)]
    late = [call("a", "r", "b", system="t"), call("b", "r", "c")]
    assert compared(call("a"), call("b"), *others, *late)[-2:] == [("broke", 1), ("intact", 2)]


def test_with_the_text_forgotten_it_still_names_the_block(monkeypatch):
    monkeypatch.setattr(history, "MAX_TEXT_BYTES", 0)
    row = cache(chat(user("a")), chat(user("b"))).rows[1]
    assert (row["pointer"], row["kind"]) == ("/messages/0", "changed")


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


def test_a_body_is_refused_for_what_no_block_shows():
    done = cache(claude(cache_control={"type": "\ud800"}))
    assert done.status == 2
    assert "lone-surrogate" in done.err


def test_values_that_python_takes_for_equal_are_told_apart():
    log = [claude(assistant([{"type": "tool_use", "input": {"a": a}}])) for a in (1, True, 1.0)]
    assert compared(*log) == [("first", None), ("new", 1), ("intact", 1)]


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
