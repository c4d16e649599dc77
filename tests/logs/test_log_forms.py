"""Cassettes and Bedrock's log are read, and logs that lack the body sent are refused."""

import base64
import gzip
import json
import zlib
from datetime import UTC, datetime

import pytest
import yaml
from samples import SECRET, URL, chat, claude, command, har, lines, record, user

from samebytes.logs import yaml_entries

SENT = json.dumps(chat(user("caf\u00e9 \U0001f98a  and\n" * 9), top_p=1.0), ensure_ascii=False)
ANSWER = json.dumps({"id": "r1", "model": "gpt-1", "choices": [], "usage": {"prompt_tokens": 9}})
DATE, NOON = "Sat, 26 Dec 2026 12:00:00 GMT", datetime(2026, 12, 26, 12, tzinfo=UTC)
HEADERS = {"Content-Type": ["application/json"], "X-Stainless-Retry-Count": ["1"]}


def b64(data):
    return base64.b64encode(data).decode()


# The layouts are those that vcrpy 10.0, Ruby's VCR 5.0 and go-vcr 4.0 write.
def vcrpy(sent=SENT, answer=ANSWER):
    response = {"body": {"string": answer}, "headers": {"Date": [DATE]}, "status": {"code": 200}}
    requests = [
        {"body": None, "headers": {}, "method": "GET", "uri": "https://host/"},
        {"body": sent, "headers": HEADERS, "method": "POST", "uri": f"{URL}?key=k"},
    ]
    # Dumped as YAML, the second response is an alias of the first.
    return {"interactions": [{"request": r, "response": response} for r in requests], "version": 1}


def ruby(body):
    request = {"method": "post", "uri": URL, "body": body, "headers": HEADERS}
    response = {"status": {"code": 200}, "body": {"encoding": "UTF-8", "string": ANSWER}}
    entry = {"request": request, "response": response, "recorded_at": DATE}
    return {"http_interactions": [entry], "recorded_with": "VCR 5.0.0"}


def go_vcr():
    request = {"body": SENT, "headers": HEADERS, "url": URL, "method": "POST"}
    response = {"body": ANSWER, "headers": {"Date": [DATE]}, "status": "200 OK", "code": 200}
    document = {"version": 2, "interactions": [{"id": 0, "request": request, "response": response}]}
    return yaml.safe_dump(document, sort_keys=False, explicit_start=True, indent=4)


CASSETTES = {
    "vcrpy": yaml.safe_dump(vcrpy()),
    "vcrpy as JSON": json.dumps(vcrpy(), indent=4),
    "packed": yaml.safe_dump(vcrpy(gzip.compress(SENT.encode()), zlib.compress(ANSWER.encode()))),
    "a BytesIO": yaml.safe_dump(vcrpy("HERE")).replace(
        "HERE", f"!!python/object/new:_io.BytesIO {{state: [!!binary {b64(SENT.encode())}, 0]}}"
    ),
    "Ruby": yaml.safe_dump(ruby({"encoding": "UTF-8", "string": SENT}), allow_unicode=True),
    "Ruby's binary": yaml.safe_dump(ruby({"string": SENT.encode()})).replace("!!bin", "!bin"),
    "Ruby's base64": json.dumps(ruby({"encoding": "UTF-8", "base64_string": b64(SENT.encode())})),
    "go-vcr": go_vcr(),
}
SAVED = {
    "clean": lambda data: data,
    "on Windows": lambda data: b"\xef\xbb\xbf\r\n" + data.replace(b"\n", b"\r\n"),
    "gzip": gzip.compress,
}


@pytest.mark.parametrize("form", CASSETTES)
@pytest.mark.parametrize("saved", SAVED)
def test_a_cassette_gives_the_bytes_sent_and_the_response(read, form, saved):
    [call], complaints = read(SAVED[saved](CASSETTES[form].encode()))
    assert (call.body, call.url, call.attempt, call.time, complaints) == (SENT, URL, 2, NOON, [])
    assert (call.status, call.response_model, call.response_id) == (200, "gpt-1", "r1")
    assert call.usage == {"prompt_tokens": 9}
    assert ("Content-Type", "application/json") in call.headers
    assert "application/json" not in repr(call)


def test_without_libyaml_a_cassette_reads_the_same(read, monkeypatch):
    monkeypatch.setattr(yaml_entries, "_LOADER", yaml.SafeLoader)
    assert [call.body for call in read(CASSETTES["packed"])[0]] == [SENT]


def test_diff_takes_a_cassette_of_one_call(tmp_path):
    (tmp_path / "a").write_text(CASSETTES["go-vcr"])
    assert command("diff", tmp_path / "a", "-", stdin=SENT).status == 0
    (tmp_path / "a").write_text(yaml.safe_dump({"interactions": vcrpy()["interactions"] * 2}))
    assert "pick one with --calls" in command("diff", tmp_path / "a", "-", stdin=SENT).err


@pytest.mark.parametrize(
    ("sent", "why"),
    [
        (b"\x1b\x07 as if brotli", "cannot be unpacked"),
        (gzip.compress(SENT.encode())[:-9], "cannot be unpacked"),
        (gzip.compress(b"{" + b" " * 2**22 + b"}"), "cannot be unpacked"),
        (b'{"model": "\xff"}', "not UTF-8"),
    ],
    ids=["brotli", "torn", "swelling", "Latin-1"],
)
def test_a_call_whose_body_is_lost_is_not_passed_over(read, sent, why):
    entries = vcrpy(sent)["interactions"] + vcrpy()["interactions"]
    calls, [complaint] = read(yaml.safe_dump({"interactions": entries}))
    assert [call.entry for call in calls] == [4]
    assert "entry 2" in complaint
    assert why in complaint


def test_a_har_file_saved_without_bodies_says_so(read):
    log = har([chat()])
    headers = {"Content-Type": "application/json", "Content-Length": "70"}
    listed = [{"name": name, "value": value} for name, value in headers.items()]
    log["log"]["entries"].append({"request": {"url": URL, "headers": listed}})
    calls, [complaint] = read(json.dumps(log))
    assert len(calls) == 1
    assert "body is left out" in complaint


def test_a_body_that_was_kept_parsed_has_its_value_but_not_its_order(read):
    body = chat(user("1e5"), user("true"), user("~"), top_p=1e-20, seed=2**53 + 1, stream=False)
    body |= {"user": None, "logit_bias": {"50256": -100}}
    events = [json.loads(ANSWER), "[DONE]"]
    entry = {
        "request": {"uri": URL, "parsed_body": body},
        "response": {"body": {"parsed_body": events}},
    }
    [call], complaints = read(yaml.safe_dump({"version": 1, "interactions": [entry]}))
    assert (call.body, call.order_is_known, complaints) == (body, False, [])
    assert call.usage == {"prompt_tokens": 9}


def test_a_folder_of_cassettes_is_one_log(tmp_path):
    (tmp_path / "chat").mkdir()
    only_a_get = {"interactions": vcrpy()["interactions"][:1]}
    for name, text in {
        "chat/test_one": CASSETTES["vcrpy"],
        "get.yaml": yaml.safe_dump(only_a_get),
        "none.yaml": "interactions: []",
        "notes.md": json.dumps(chat()),
        ".draft.json": json.dumps(chat()),
        "two.json": CASSETTES["vcrpy as JSON"],
    }.items():
        (tmp_path / name).write_text(text)
    done = command("cache", "--jsonl", tmp_path)
    assert (done.status, done.err) == (0, "")
    files = [str(tmp_path / name) for name in ("chat/test_one", "two.json")]
    assert [(row["call"], row["file"]) for row in done.rows] == list(enumerate(files, 1))
    (tmp_path / "torn.yaml").write_text('interactions:\n- request: "')
    assert command("cache", tmp_path).status == 2


def test_an_error_in_a_stream_fails_the_call(read):
    error = 'data: {"type": "error", "error": {"type": "overloaded_error"}}\n\n'
    entries = vcrpy(answer=error)["interactions"] + vcrpy()["interactions"]
    calls, _ = read(yaml.safe_dump({"interactions": entries}))
    assert [(call.status, call.failed) for call in calls] == [(200, True), (200, False)]


def test_a_har_entry_that_got_no_response_keeps_its_status(read):
    log = har([chat()])
    log["log"]["entries"][1]["response"] = {"status": 0}
    assert [call.status for call in read(json.dumps(log))[0]] == [0]


LAUGHS = "".join(f"  k{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        (f"- k0: &a0 {SECRET}\n{LAUGHS}", "aliases that stand for"),
        ("- &a [*a]\n", "an alias of nothing"),
        ("- " + "[" * 300 + "]" * 300, "nesting past 200"),
        ("- [" + "1," * 1000 + "]", "more than the 1,000 values"),
        ("- {request: {}, request: {}}\n", "repeats"),
        ("- {<<: {request: {}}}\n", "merges"),
        (f'- "{SECRET}\n', "not YAML"),
        ("- \x00\n", "not YAML"),
        ("- !!binary abcde\n", "not base64"),
        ("- !!python/object/apply:pathlib.Path [made]\n", "a cassette entry with no request"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_yaml_gets_one_line(read, monkeypatch, entry, why):
    monkeypatch.setattr(yaml_entries, "MAX_NODES", 1000)
    calls, [complaint] = read(f"interactions:\n{entry}")
    assert not calls
    assert why in complaint
    assert SECRET not in complaint


def test_entries_past_the_limit_are_refused(read, monkeypatch):
    monkeypatch.setattr(yaml_entries, "MAX_ENTRIES", 3)
    calls, [complaint] = read(yaml.safe_dump({"interactions": vcrpy()["interactions"] * 2}))
    assert len(calls) == 1
    assert "more than the 3 entries" in complaint


def test_a_torn_cassette_gives_what_it_has(read):
    whole = yaml.safe_dump({"interactions": vcrpy()["interactions"]})
    calls, [complaint] = read(whole + '- request:\n    body: "{')
    assert [call.body for call in calls] == [SENT]
    assert "not YAML" in complaint


def invocation(body, operation="InvokeModel", answer=None, **members):
    return {
        "schemaType": "ModelInvocationLog",
        "timestamp": "2026-12-26T12:00:00Z",
        "region": "us-east-1",
        "operation": operation,
        "modelId": "arn:aws:bedrock:us-east-1:1:inference-profile/claude-v1:0",
        "input": {"inputBodyJson": body},
        "output": {"outputBodyJson": answer},
    } | members


CLAUDE = {"anthropic_version": "bedrock-2023-05-31", "messages": [user("hi")]}
CONVERSE = {"messages": [user([{"text": "hi"}])]}


def test_bedrock_s_log_gives_the_body_and_the_response(read):
    events = [
        {"type": "message_start", "message": {"model": "c", "usage": {"input_tokens": 5}}},
        {"type": "message_delta", "usage": {"output_tokens": 7}},
    ]
    log = [
        invocation(None, errorCode="ThrottlingException"),
        invocation(CLAUDE, "InvokeModelWithResponseStream", events),
        invocation(CONVERSE, "Converse", {"usage": {"inputTokens": 3}}),
    ]
    calls, complaints = read(lines(log))
    assert [(call.body, call.time, call.usage) for call in calls] == [
        (CLAUDE, NOON, {"input_tokens": 5, "output_tokens": 7}),
        (CONVERSE, NOON, {"inputTokens": 3}),
    ]
    assert not complaints


@pytest.mark.parametrize(("body", "operation"), [(CLAUDE, "InvokeModel"), (CONVERSE, "Converse")])
def test_bedrock_s_requests_are_compared_and_not_its_lines(drift, body, operation):
    old = invocation(body, operation)
    later = old | {"timestamp": "2026-12-27T12:00:00Z"}
    assert drift([old], [later], ["--strict"]).status == 0
    [row] = drift([old], [old | {"modelId": "haiku"}]).rows
    assert row["url_models"] == [old["modelId"], "haiku"]
    verdicts = command("cache", "--jsonl", "-", stdin=lines([old, later])).verdicts
    assert verdicts == ["first", "intact"]


SPAN = {"name": "chat", "context": {"span_id": "0x1"}, "attributes": {"http.method": "POST"}}
LACKING = {
    "LiteLLM": (chat(litellm_call_id="1", call_type="completion"), "log_pre_api_call"),
    "a span": (SPAN, "OpenTelemetry"),
    "OTLP": ({"resourceSpans": []}, "OpenTelemetry"),
    "an event": ({"body": user(SECRET), "attributes": {"gen_ai.system": "x"}}, "OpenTelemetry"),
    "a tracer's": ({"model": "m", "input": SECRET, "output": SECRET}, "it has output"),
    "a logger's": (chat(timestamp=1), "it has timestamp"),
    "a message": ({"msg": "llm call", "model": "gpt-4o"}, "it has msg"),
    "a model alone": ({"note": "llm call", "model": "gpt-4o", "messages": 3}, "holds no prompt"),
    "logfmt": ("request_fp=sha256:00", "outside JSON"),
    "in S3": (invocation(None, input={"inputBodyS3Path": "s3://b/k"}), "body is in S3"),
    "no text": (invocation(None), "turn on the delivery of text"),
}


@pytest.mark.parametrize("name", LACKING)
@pytest.mark.parametrize("tool", ["verify", "cache"])
def test_a_log_without_the_body_sent_is_refused_in_one_line(name, tool):
    line, advice = LACKING[name]
    done = command(tool, "-", stdin=lines([line] * 3))
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert advice in done.err
    assert SECRET not in done.err


def test_a_record_or_a_body_with_such_members_is_still_read(read):
    log = [
        record(chat(), timestamp=1, **SPAN),
        {"body": chat(), "timestamp": 1, "level": "info", "attributes": {"host": "a"}},
        claude(litellm_call_id="1", usage={"include": True}),
    ]
    calls, complaints = read(lines(log))
    assert (len(calls), complaints) == (3, [])


@pytest.mark.parametrize(
    ("time", "expected"),
    [
        ("2026-12-26T12:00:00.000Z", NOON),
        ("2026-12-26t13:00:00+01:00", NOON),
        ("2026-12-26T12:00:00", NOON),
        ("2026-12-26 12:00:00,000", NOON),
        (1798286400, NOON),
        (1798286400.0, NOON),
        (1798286400_000, NOON),
        (1798286400_000_000, NOON),
        ("1798286400000000000", NOON),
        ("noon", None),
        (12.5, None),
        (True, None),
        ("NaN", None),
    ],
)
def test_a_time_is_read_as_loggers_write_it(read, time, expected):
    assert [call.time for call in read(lines([record(chat(), time=time)]))[0]] == [expected]


@pytest.mark.parametrize("junk", ["undefined", "", False, "[REDACTED]", "sha256:" + "0" * 64])
def test_only_a_hash_is_a_record_s_fingerprint(read, junk):
    right = record(chat())["request_fp"]
    values = [junk, right, right.removeprefix("sha256:")]
    calls, _ = read(lines({"request_fp": value} for value in values))
    assert [call.fingerprint for call in calls] == [None, *values[1:]]
