"""`drift` as a snapshot test: what fails it, what it may ignore, and its baseline."""

import json
import os

import pytest
from samples import (
    SECRET,
    URL,
    chat,
    claude,
    command,
    four,
    lines,
    places,
    record,
    recorded,
    schema,
    user,
)
from support import ROOT

GEMINI = "https://generativelanguage.googleapis.com/v1beta/models/{}:generateContent"
ASKED = {"contents": [{"role": "user", "parts": [{"text": "hi"}]}]}
REFUSED = four(1) | {"request_fp": None, "refused": "lone-surrogate"}
THROUGH_GATEWAY = "http://127.0.0.1:4321/x7Kq/OPENAI_BASE_URL/v1/chat/completions"


def at(url):
    return four(1, url=url)


def ignoring(*pointers):
    return ["--jsonl", "--strict", *(f"--ignore={pointer}" for pointer in pointers)]


@pytest.mark.parametrize(
    ("old", "new", "verdict", "statuses"),
    [
        (four(1), four(1, "t2", model="r2"), "same-request", [0, 0]),
        (at("http://127.0.0.1:1/v1/x"), at("http://localhost:2/v1/x"), "same-request", [0, 0]),
        (at(URL), at(URL.replace("openai", "groq")), "request-changed", [1, 1]),
        (at("http://a/v1/x"), at("http://a/v2/x"), "request-changed", [1, 1]),
        (at("http://a/one/messages"), at("http://a/two/messages"), "request-changed", [1, 1]),
        (at(URL), at(THROUGH_GATEWAY), "same-request", [0, 0]),
        (four(1), four(2, "t2"), "template-changed", [0, 1]),
        (four(1), four(2, ""), "template-changed", [1, 1]),
        (four(1), REFUSED, "request-changed", [1, 1]),
    ],
)
def test_strict_fails_whatever_is_not_shown_to_be_the_same(drift, old, new, verdict, statuses):
    runs = [drift([old], [new], flags) for flags in (["--jsonl"], ["--jsonl", "--strict"])]
    assert [(done.verdicts, done.err) for done in runs] == [([verdict], "")] * 2
    assert [done.status for done in runs] == statuses


def test_a_changed_host_is_named_and_can_be_ignored(drift):
    logs = [at("https://a.example/v1/messages")], [at("https://b.example/x/v1/messages")]
    assert "the host went from a.example to b.example" in drift(*logs, ()).out
    assert drift(*logs, ["--strict", "--ignore-url"]).status == 0


def test_a_run_in_which_nothing_was_compared_does_not_pass(drift):
    done = drift([REFUSED], [REFUSED])
    assert (done.verdicts, done.status) == (["unchecked"], 2)
    assert "nothing was compared" in done.err
    assert drift([REFUSED, four(1)], [REFUSED, four(1)]).status == 0
    assert drift([REFUSED, four(1)], [REFUSED, four(1)], ["--strict"]).status == 1


@pytest.mark.parametrize("logged", [record, recorded])
def test_ignoring_everything_does_not_pass(drift, logged):
    old, new = ([logged(chat(user(text)))] for text in "ab")
    done = drift(old, new, ["--jsonl", "--ignore=/model", "--ignore=/messages"])
    assert (done.verdicts, done.status) == (["unchecked"], 2)
    assert drift(old, new, ["--ignore=/*"]).status == 2


def test_a_model_in_the_url_is_part_of_the_request(drift):
    flash, pro = (record(ASKED, url=GEMINI.format(name)) for name in ("flash", "pro"))
    done = drift([flash], [pro])
    assert (done.verdicts, done.status) == (["request-changed"], 1)
    assert done.rows[0]["url_models"] == ["flash", "pro"]
    assert "the model in the URL went from flash to pro" in drift([flash], [pro], ()).out
    assert drift([flash, pro], [pro, flash], ["--strict"]).status == 0
    assert drift([flash], [pro], ignoring("/model")).status == 0


def test_a_model_is_the_same_however_the_url_escapes_it(drift):
    url = "https://bedrock-runtime.us-east-1.amazonaws.com/model/nova-v1{}0/converse"
    old, new = (four(1, url=url.format(colon)) for colon in (":", "%3A"))
    assert drift([old], [new], ["--strict"]).status == 0


def test_a_header_that_shapes_the_prompt_counts_and_no_other(drift):
    def capture(**headers):
        listed = [{"name": name, "value": value} for name, value in headers.items()]
        sent = {"url": "http://a/v1/messages", "postData": {"text": json.dumps(claude())}}
        return [{"log": {"entries": [{"request": sent | {"headers": listed}}]}}]

    assert drift(capture(key="1"), capture(key="2"), ["--strict"]).status == 0
    done = drift(capture(key="1"), capture(**{"anthropic-beta": SECRET}))
    assert (done.rows[0]["headers_changed"], done.status) == (True, 1)
    assert SECRET not in done.out


def test_sampling_is_named_before_the_provider(drift):
    assert "come from sampling, or the provider" in drift([four(1)], [four(1)], ()).out


@pytest.mark.parametrize(
    ("was", "now", "shown_by"),
    [(record, record, "bodies"), (recorded, recorded, "blocks"), (recorded, record, "blocks")],
)
def test_an_ignored_member_is_no_change_and_hides_no_other(drift, was, now, shown_by):
    old = [was(chat(user("a"), seed=1))]
    done = drift(old, [now(chat(user("a"), seed=2))], ignoring("/seed"))
    assert (done.verdicts, done.rows[0]["ignored"], done.status) == (["same-request"], shown_by, 0)
    done = drift(old, [now(chat(user("b"), seed=2))], ignoring("/seed"))
    assert (done.verdicts, done.status) == (["request-changed"], 1)
    assert [place.startswith("/messages/0") for place in places(done.rows[0])] == [True]


@pytest.mark.parametrize("logged", [record, recorded])
def test_ignoring_hides_no_reordered_schema(drift, logged):
    old, new = (
        logged(claude(tools=[{"name": "f", "input_schema": schema(*names)}], seed=seed))
        for seed, names in enumerate(["ab", "ba"])
    )
    assert drift([old], [new], ignoring("/seed")).verdicts == ["key-order"]
    assert drift([old], [new], ignoring("/seed", "/tools")).status == 0


def test_places_keep_their_indexes_after_an_ignored_element(drift):
    old, new = chat(user("9:00"), user("an apple")), chat(user("9:05"), user("an apple pie"))
    [row] = drift([old], [new], ignoring("/messages/0")).rows
    assert places(row) == ["/messages/1/content changed"]


def test_a_star_is_any_step(drift):
    old, new = (chat(user("a") | {"name": n}, user("b") | {"name": n}) for n in "xy")
    assert drift([old], [new], ignoring("/messages/*/name")).status == 0
    assert drift([old], [new], ignoring("/messages/0/name")).status == 1


def test_ignoring_by_blocks_hides_no_lost_cache_marker(drift):
    text = {"type": "text", "text": "a"}
    old = recorded(claude(user([text | {"cache_control": {"type": "ephemeral"}}]), seed=1))
    assert drift([old], [recorded(claude(user([text]), seed=2))], ignoring("/seed")).status == 1


def test_what_blocks_cannot_show_fails_and_is_said(drift):
    old, new = ([recorded(chat(metadata={"run": run}))] for run in "12")
    done = drift(old, new, ignoring("/metadata/run", "/seed"))
    assert (done.rows[0]["ignore_unchecked"], done.status) == (["/metadata/run"], 1)
    assert drift(old, new, ignoring("/metadata")).status == 0
    done = drift([four(1)], [four(2)], ["--ignore", "/seed"])
    assert "cannot show whether only /seed changed" in done.out
    assert done.status == 1


@pytest.fixture
def update(tmp_path):
    def update(log, *flags):
        return command("drift", "--update", *flags, update.path, "-", stdin=lines(log))

    update.path = tmp_path / "baseline.jsonl"
    return update


def run_of(port, questions):
    volatile = {"time": f"2026-01-01T00:00:0{port}Z", "response_id": f"id{port}", "status": 200}
    volatile |= {"session": f"s{port}", "url": f"http://127.0.0.1:{port}/v1/chat/completions"}
    return [record(chat(user(question)), **volatile) for question in questions]


def test_a_baseline_is_the_same_bytes_for_the_same_requests(update, drift):
    assert update(run_of(1, [SECRET, "b", "c"])).status == 0
    first = update.path.read_text()
    assert "left" in update(run_of(2, ["c", SECRET, "b"])).err
    update.path.unlink()
    assert "wrote 3 calls" in update(run_of(3, ["b", "c", SECRET])).err
    assert update.path.read_text() == first
    assert SECRET not in first

    assert drift(first, run_of(4, ["c", "b", SECRET]), ["--strict"]).status == 0
    rows = drift(first, run_of(4, ["c", "x", SECRET])).rows
    assert [places(row) for row in rows if row["differences"]] == [["/messages/0 changed"]]


def test_a_baseline_follows_a_change_and_not_what_is_ignored(update):
    update(
        [chat(user("a"), seed=1), chat(user("b"), seed=1), chat(user("gone"), seed=1)],
        "--ignore=/seed",
    )
    before = set(update.path.read_text().splitlines())
    done = update([chat(user("c"), seed=2), chat(user("a"), seed=2)])
    after = set(update.path.read_text().splitlines())
    assert (done.status, len(after), len(before & after)) == (0, 2, 1)


def test_a_baseline_keeps_bodies_on_request(update):
    update([record(chat(), url=URL)], "--keep-body")
    assert json.loads(json.loads(update.path.read_text())["body"]) == chat()
    assert "give --keep-body" in update([record(chat())]).err
    assert SECRET in update.path.read_text()


@pytest.mark.parametrize(
    ("standing", "new"),
    [
        (run_of(1, "a"), [four(1)]),
        ([chat()], [four(1)]),
        ([four(1), {"msg": "started"}], [four(1)]),
        ([four(1, trace="mine")], [four(1)]),
        ([four(1), four(1, attempt=2)], [four(1)]),
        ([four(1)], [four(2), {"request_fp": []}]),
        ([four(1)], []),
    ],
    ids=[
        "a recording",
        "bare bodies",
        "other lines",
        "a user's member",
        "retries",
        "a bad line",
        "no calls",
    ],
)
def test_an_update_loses_nothing(update, standing, new):
    update.path.write_text(lines(standing))
    assert update(new).status == 2
    assert update.path.read_text() == lines(standing)


def test_swapped_or_repeated_arguments_lose_nothing(update, tmp_path):
    log = tmp_path / "log"
    log.write_text(lines([four(2), four(1)]))
    update([four(3)])
    for second in (update.path, log, tmp_path / "." / "log"):
        assert command("drift", "--update", log, second).status == 2
        assert log.read_text() == lines([four(2), four(1)])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_an_update_keeps_the_file_s_mode(update):
    update([four(1)])
    update.path.chmod(0o600)
    assert "wrote" in update([four(2)]).err
    assert update.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("end", ["v1/chat/completions", "v1beta/models/m:generateContent", "other"])
def test_a_baseline_holds_no_token_and_still_sees_the_url_change(update, drift, end):
    def log(host, token):
        return [record(chat(), url=f"https://{host}/{token}/{end}")]

    update(log("a.example", "hunter"))
    stored = update.path.read_text()
    assert "hunter" not in stored
    runs = log("a.example", "hunter"), log("a.example", "other"), log("b.example", "hunter")
    assert [drift(stored, run).status for run in runs] == [0, 1, 1]


def test_a_baseline_that_was_formatted_can_be_updated(update):
    update([four(1)])
    update.path.write_text(json.dumps(json.loads(update.path.read_text()), sort_keys=True) + "\r\n")
    assert "wrote" in update([four(2)]).err


def test_a_baseline_of_1_1_can_be_updated(update):
    release = ROOT / "tests/released/1.1.0"
    update.path.write_bytes((release / "baseline.jsonl").read_bytes())
    done = command("drift", "--update", "--keep-body", update.path, release / "with-bodies.jsonl")
    assert (done.status, "5 same-request" in done.out) == (0, True)


def test_of_each_command_only_the_last_run_counts(update, drift):
    runs = [four(1), four(2, run="aa-1"), four(3, run="bb-1"), four(4, run="aa-2")]
    done = update(runs)
    assert "left out 2 calls of earlier runs" in done.err
    assert "runs of 2 commands" in done.err
    stored = update.path.read_text()
    assert drift(stored, [four(3), four(4)], ["--strict"]).status == 0
    assert [row["case"] for row in drift(runs, runs).rows] == [1, 2]
    assert drift(stored, runs, ["--all-runs"]).status == 1
    assert "wrote 4 calls" in update(runs, "--all-runs").err


def test_a_baseline_is_not_written_under_a_packed_name(tmp_path):
    done = command("drift", "--update", tmp_path / "x.gz", "-", stdin=lines([chat()]))
    assert (done.status, list(tmp_path.iterdir())) == (2, [])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_a_baseline_with_bodies_is_its_owners_alone(tmp_path):
    path = tmp_path / "baseline"
    for _ in ("written", "left as it was"):
        done = command("drift", "--update", "--keep-body", path, "-", stdin=lines([chat()]))
        assert (done.status, path.stat().st_mode & 0o777) == (0, 0o600)
        assert "no body" not in done.err
        path.chmod(0o644)


def test_keep_body_says_when_there_is_none(tmp_path):
    done = command("drift", "--update", "--keep-body", tmp_path / "b", "-", stdin=lines([four(1)]))
    assert "--keep-body found no body for 1 call" in done.err
