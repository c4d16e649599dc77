"""Exit status 0 of `cache` means that the calls were judged."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest
from cache.test_cache_causes import HI, HI_MARKED, YES, cache, gpt, sonnet
from samples import assistant, chat, command, lines, record, user

START = datetime(2026, 5, 1, 9, tzinfo=UTC)


def conversation(*minutes, session="s"):
    """A call at each minute. No counts, so only the times can tell what expired."""
    return [
        sonnet(*[HI, YES] * turn, HI_MARKED)
        | {"usage": None, "session": session, "time": (START + timedelta(minutes=at)).isoformat()}
        for turn, at in enumerate(minutes)
    ]


def judged(log):
    done = cache(log, "--jsonl", "--fail-on", "expired")
    return done.status, [(row["verdict"], row["causes"]) for row in done.rows]


def as_har(log):
    def entry(call):
        request = {"url": call["url"], "postData": {"text": json.dumps(call["body"])}}
        return {"startedDateTime": call["time"], "request": request, "response": {"status": 200}}

    return [{"log": {"entries": list(map(entry, log))}}]


def respelled(spell):
    return lambda log: [c | {"time": spell(datetime.fromisoformat(c["time"]))} for c in log]


FORMS = {
    "newest first": lambda log: log[::-1],
    "an unsorted HAR": lambda log: as_har([log[1], log[3], log[0], log[2]]),
    "no offset": respelled(lambda time: time.replace(tzinfo=None).isoformat()),
    "epoch seconds": respelled(datetime.timestamp),
    "epoch milliseconds": respelled(lambda time: int(time.timestamp() * 1000)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("minutes", "status"), [((0, 1, 9, 10), 1), ((0, 4, 8, 12), 0)])
def test_expiry_is_found_as_in_the_clean_log(form, minutes, status):
    log = conversation(*minutes)
    assert judged(log)[0] == status
    assert judged(FORMS[form](log)) == judged(log)


def small_calls(minutes):
    times = ((START + timedelta(minutes=at)).isoformat() for at in minutes)
    return [gpt(HI, system="s") | {"usage": None, "session": "s", "time": at} for at in times]


@pytest.mark.parametrize("disorder", [list.reverse, random.Random(1).shuffle])
def test_a_long_log_is_put_in_order(disorder):
    minutes = list(range(600))
    disorder(minutes)
    rows = cache(small_calls(minutes), "--jsonl").rows
    assert [minutes[row["call"] - 1] for row in rows] == list(range(600))


def test_calls_of_one_second_are_newest_first_too():
    rows = cache(conversation(0, 1, 1)[::-1], "--jsonl").rows
    assert [row["call"] for row in rows] == [3, 2, 1]


def test_a_call_too_far_from_its_place_is_no_pass():
    done = cache(small_calls([*range(300), -60]), "--fail-on", "expired")
    assert done.status == 2
    assert "call 301 was sent before" in done.err


HELD = {"model": "gpt-4o", "input": "next", "previous_response_id": "1"}


@pytest.mark.parametrize(
    ("log", "cause", "message"),
    [
        ([{"model": "m", "prompt": "q"}] * 2, "any", "every call is unknown"),
        ([HELD] * 3, "any", "no call could be compared"),
        ([chat()], "any", "no call could be compared"),
        ([sonnet(HI_MARKED)] * 2, "expired", "lacks the calls' time"),
        ([sonnet(HI_MARKED)] * 2, "header-changed", "lacks the calls' headers"),
        ([chat(user("q"))] * 2, "other-host", "lacks the calls' host"),
    ],
)
def test_a_gate_that_judged_nothing_is_no_pass(log, cause, message):
    done = cache(log, "--fail-on", cause)
    assert done.status == 2
    assert message in done.err


def test_hits_need_no_times():
    log = [sonnet(HI_MARKED), sonnet(HI_MARKED, read=4000, wrote=0)]
    assert cache(log, "--fail-on", "expired").status == 0


def test_a_name_inside_a_tool_s_input_is_shown_only_on_request():
    def call(balance):
        use = {"type": "tool_use", "id": "1", "name": "f", "input": {"ann@example.org": balance}}
        return sonnet(HI, assistant([use]), HI_MARKED)

    log = [call(1), call(2)]
    for form in ([], ["--json"], ["--jsonl"]):
        assert "ann@" not in cache(log, *form).out
        assert "ann@" in cache(log, *form, "--show-text").out


@pytest.mark.parametrize(("percent", "status"), [(0, 0), (50, 0), (50.1, 1), (101, 2), ("nan", 2)])
def test_min_cached(percent, status):
    log = [gpt(HI), gpt(HI, read=4000)]
    assert cache(log, "--min-cached", percent).status == status
    counts_alone = [record(chat(), usage=call["usage"]) | {"body": None} for call in log]
    assert cache(counts_alone, "--min-cached", percent).status == status


def test_min_cached_needs_counts():
    done = cache([gpt(HI) | {"usage": None}] * 2, "--min-cached", 0)
    assert done.status == 2
    assert "no call's usage counts" in done.err


def test_a_report_never_replaces_the_log(tmp_path):
    log = tmp_path / "calls.md"
    log.write_text(text := json.dumps(chat()))
    assert command("cache", log, "--report", log).status == 2
    assert log.read_text() == text


def test_two_runs_in_one_log_are_told_and_a_report_without_counts_has_no_bars(tmp_path):
    def call(run, start):
        system = {"role": "system", "content": f"{start} " + "Be polite and brief. " * 500}
        return record(chat(system, user("Hi")), run=run, session="s")

    report = tmp_path / "cache.md"
    log = lines([call("a-1", "Monday."), call("a-2", "Friday.")])
    done = command("cache", "--report", report, "-", stdin=log)
    assert "the log holds 2 runs of record" in done.err
    assert "| First call | Session | Calls | Lost |" in report.read_text(encoding="utf-8")


def test_min_cached_does_not_pass_on_a_few_of_the_calls():
    counted = {"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 99}}
    log = [record(chat(), usage=usage) for usage in (counted, *[{"prompt_tokens": 100}] * 2)]
    done = command("cache", "--min-cached", 90, "-", stdin=lines(log))
    assert (done.status, "2 calls with no count" in done.out) == (2, True)
    assert command("cache", "--min-cached", 90, "-", stdin=lines(log[:2])).status == 0


def test_a_break_in_a_short_prompt_gets_the_advice_that_clears_it():
    log = [record(chat(user(text), assistant("ok"), user("More")), session="s") for text in "ab"]
    done = command("cache", "-", stdin=lines(log))
    assert (done.status, "Send that place unchanged" in done.out) == (1, True)
