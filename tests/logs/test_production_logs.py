"""A record or a request is found wherever a logger, an exporter or a recorder has put it."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from samples import SECRET, URL, chat, command, four, lines, record, user

from samebytes.providers.token_counts import counts_in

WRITTEN = Path(__file__).parent / "written"
RECORDS = list(map(json.loads, (WRITTEN / "writers/records.jsonl").read_bytes().splitlines()))
NOON = datetime(2026, 12, 26, 12, tzinfo=UTC)

LOGGED = [
    *sorted(path.name for path in WRITTEN.glob("*.log")),
    *("otlp-spans.jsonl", "otlp-logs.jsonl", "console-spans.json", "stdouttrace.jsonl"),
]
COLLECTED = {
    "as written": lambda line: line,
    "docker logs -t": lambda line: f"2026-12-26T12:00:00.000000001Z {line}",
    "docker compose": lambda line: f"\x1b[36mweb-1  | \x1b[0m{line}",
    "Docker's file": lambda line: json.dumps({"log": f"{line}\n", "stream": "stdout"}),
}


def assert_whole(calls):
    assert len(calls) == len(RECORDS)
    for call, written in zip(calls, RECORDS, strict=True):
        assert call.time == datetime.fromisoformat(written["time"])
        assert {name: getattr(call, name) for name in written} == written | {"time": call.time}


@pytest.mark.parametrize(
    ("name", "how"),
    [(name, "as written") for name in LOGGED]
    + [(name, how) for name in LOGGED if name.endswith(".log") for how in list(COLLECTED)[1:]],
)
def test_records_come_whole_out_of_a_real_log(read, name, how):
    written = (WRITTEN / name).read_text(encoding="utf-8").splitlines()
    calls, complaints = read("\n".join(map(COLLECTED[how], written)))
    assert_whole(calls)
    assert not complaints


@pytest.mark.parametrize("name", LOGGED)
def test_audit_finds_the_same_fingerprints(name):
    done = command("audit", "--jsonl", "--log", WRITTEN / name, "--sent", WRITTEN / "polly.har")
    assert (done.status, done.verdicts) == (0, ["match", "match"])


def test_cloudwatch_s_events(read):
    written = (WRITTEN / "slog-json.log").read_text(encoding="utf-8").splitlines()
    events = [{"timestamp": 1798286400000, "message": line} for line in written]
    calls, _ = read(json.dumps({"events": events, "nextForwardToken": "f/1"}, indent=4))
    assert_whole(calls)
    assert [call.entry for call in calls] == [2, 3]


def test_indented_spans_among_other_output(read):
    spans = (WRITTEN / "console-spans.json").read_text(encoding="utf-8")
    calls, complaints = read("started\n" + spans.replace("\n}\n", "\n}\nGET /ask 200\n"))
    assert_whole(calls)
    assert not complaints


@pytest.mark.parametrize("name", ["nock.json", "polly.har"])
def test_a_gzipped_reply_that_was_kept_in_chunks(read, name):
    calls, complaints = read((WRITTEN / name).read_bytes())
    assert [(call.body_value(), call.status, call.usage) for call in calls] == [
        (json.loads(written["body"]), 200, written["usage"]) for written in RECORDS
    ]
    assert (calls[0].url.endswith("/v1/chat/completions"), complaints) == (True, [])


def test_a_reply_that_cannot_be_unpacked_is_mentioned_once():
    done = command("cache", "--jsonl", WRITTEN / "vcrpy-brotli.yaml")
    assert (done.status, len(done.rows), done.err.count("usage could not be read")) == (0, 2, 1)


def traced(text):
    request = {"timestamp": 1798286400.0, "url": f"{URL}?key=k", "body": chat(user(text))}
    request["headers"] = {"authorization": "Bearer sk-1", "x-stainless-retry-count": "1"}
    events = 'data: {"model": "r", "usage": {"n": 1}}\n\n'
    return {"request": request, "response": {"status_code": 200, "body_raw": events}}


PAIRS = [traced("a"), traced("b")]


@pytest.mark.parametrize(
    "log",
    [lines(PAIRS), json.dumps({"pairs": PAIRS}, indent=1), lines({"trace": p} for p in PAIRS)],
)
def test_a_request_with_its_url_and_body(read, log):
    calls, complaints = read(log)
    assert ([call.body for call in calls], complaints) == ([chat(user(text)) for text in "ab"], [])
    assert {(c.url, c.time, c.attempt, c.status, c.usage["n"]) for c in calls} == {
        (URL, NOON, 2, 200, 1)
    }
    done = command("diff", "log", "-", stdin="{}")
    assert (done.status, done.out) == (2, "")


def test_a_span_s_own_attributes_fill_in_the_record(read):
    attributes = {
        "samebytes.refused": {"stringValue": "lone-surrogate"},
        "gen_ai.conversation.id": {"stringValue": "s1"},
        "gen_ai.usage.input_tokens": {"intValue": "1200"},
        "gen_ai.usage.cache_read.input_tokens": {"intValue": "1024"},
    }
    listed = [{"key": key, "value": value} for key, value in attributes.items()]
    span = {"startTimeUnixNano": "1798286400000000000", "attributes": listed}
    [call], _ = read(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}))
    assert (call.refused, call.session, call.time) == ("lone-surrogate", "s1", NOON)
    assert counts_in(call.usage) == (1024, None, 1200)


@pytest.mark.parametrize(
    ("line", "time"),
    [
        (json.dumps({"ts": 1798286400, "call": four(1)}), NOON),
        (f"2026-12-26 12:00:00,000 INFO {json.dumps(four(1))}", NOON),
        (json.dumps({"timestamp": 1798286400, "exported": [four(1)]}), None),
    ],
)
def test_a_record_with_no_time_takes_its_line_s(read, line, time):
    assert [call.time for call in read(line)[0]] == [time]


def test_a_message_that_one_line_holds_twice_is_one_call(read):
    message = json.dumps(four(1))
    line = {"text": f"INFO {message}", "record": {"message": message}}
    assert [call.line for call in read(lines([line, line]))[0]] == [1, 2]
    assert [call.entry for call in read(json.dumps({"events": [line, line]}))[0]] == [1, 2]
    assert len(read(f"[{message}, {message}]")[0]) == 2


def test_a_record_that_a_prompt_quotes_is_no_call(read):
    quoting = chat(user(json.dumps(four(1))))
    calls, complaints = read(lines([quoting, {"llm": record(quoting)}, {"body": quoting}]))
    assert ([call.body_value() for call in calls], complaints) == ([quoting] * 3, [])


@pytest.mark.parametrize(
    ("damaged", "why"),
    [
        ('{"llm": {"request_fp": "a", "request_fp": "b"}}', "request_fp twice"),
        ('{"time": 1, "time": 2, "body": {"model": "m", "input": "", "input": ""}}', "duplicate"),
        (json.dumps({"llm": four(1, case={SECRET: 1})}), "case is not a string"),
        (json.dumps({"llm": four(1)}).replace("request_fp", "fp"), "request_fp"),
        (json.dumps({"request": {"url": URL, "body": '{"model": "m'}}), "invalid-json"),
    ],
)
def test_a_damaged_record_is_reported_at_any_depth(drift, damaged, why):
    log = f"started\n{json.dumps(four(2))}\n{damaged}\n"
    done = drift(log, log)
    assert done.status == 2
    assert ":3: " in done.err
    assert why in done.err
    assert SECRET not in done.err
