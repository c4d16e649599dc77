"""The log reader: its forms, its complaints and its limits."""

import bz2
import gzip
import json
import lzma
import os
import re
import subprocess

import pytest
from samples import SECRET, URL, chat, command, har, lines, record, user
from support import SAMEBYTES, run

from samebytes.logs import opening

BODIES = [chat(user("caf\u00e9 \u2028")), chat(user("two")), chat(user("three"))]
RECORDS = [record(body) for body in BODIES]


BATCH = [{"custom_id": str(n), "params": body} for n, body in enumerate(BODIES)]
FORMS = {
    "records": lines(RECORDS),
    "bare bodies": "\n".join(json.dumps(body, ensure_ascii=False) for body in BODIES),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(BODIES, indent=2),
    "after a banner": "> shop start\n" + json.dumps(BODIES, indent=2),
    "array of lines": "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
    "as jq prints": "\n".join(json.dumps(each, indent=2) for each in RECORDS),
    "OpenAI batch": lines({"custom_id": "c", "url": "/v1/responses", "body": b} for b in BODIES),
    "Anthropic batch": json.dumps({"requests": BATCH}, indent=1),
    "Anthropic batch lines": lines(BATCH),
    "HAR": json.dumps(har(BODIES), indent=2),
}
SAVED = {
    "clean": lambda data: data,
    "byte order mark": lambda data: b"\xef\xbb\xbf" + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n\n"),
    "no last line end": bytes.rstrip,
    "gzip": gzip.compress,
    "two gzip members": lambda data: gzip.compress(data[:50]) + gzip.compress(data[50:]),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("saved", SAVED)
def test_every_form_gives_the_same_calls(read, form, saved):
    calls, complaints = read(SAVED[saved](FORMS[form].encode()))
    assert ([call.body_value() for call in calls], complaints) == (BODIES, [])


def test_lines_that_cross_chunks_keep_their_numbers(read):
    calls, _ = read(lines([chat(user("x" * 100_001))] * 30).replace("\n", "\n\r\n"))
    assert [call.line for call in calls] == list(range(1, 60, 2))


def test_one_body(read):
    assert [call.body for call in read(json.dumps(chat(), indent=2))[0]] == [chat()]


def test_a_har_file_gives_the_response_too(read):
    [call], _ = read(json.dumps(har([chat()])))
    assert (call.url, call.response_model, call.usage, call.entry) == (URL, "r", {"n": 1}, 2)


@pytest.mark.parametrize("at", range(4))
@pytest.mark.parametrize(
    "bad",
    [
        json.dumps(record(chat())).encode()[:-9],
        b'{"body":',
        b'INFO {"request_fp": "sha256:00',
        b'fp": "sha256:00", "template_version": null}',
        json.dumps({"log": json.dumps(record(chat()))[:-9]}).encode(),
        b'{"body": "\xff"}',
        b'{"body": "{}", "body": "[]"}',
        b'{"a":' * 5000,
    ],
    ids=lambda bad: repr(bad[:12]),
)
def test_a_bad_line_is_reported_and_the_rest_is_read(read, at, bad):
    good = lines(RECORDS).encode().splitlines()
    calls, [complaint] = read(b"\n".join([*good[:at], bad, *good[at:]]))
    assert [call.body_value() for call in calls] == BODIES
    assert complaint.startswith(f"log:{at + 1}: skipped ")
    assert SECRET not in complaint
    assert [command(name, "log").status for name in ("verify", "cache")] == [2, 2]
    assert command("drift", "log", "log").status == 2


@pytest.mark.parametrize(
    "other",
    [
        b"[INFO] sending",
        b"caf\xe9 in Latin-1",
        b'{"msg": "caf\xe9"}',
        b"42",
        b'[1, "two"]',
        b'{"level": 30, "time": 1, "time": 2}',
        b'INFO got {"items": [1, 2, 3...',
        b'{"level": 30, "msg": "reply", "body": {"ok": true}}',
        b'{"level": 30, "msg": "llm call", "model": "gpt", "messages": []}',
        b'{"req": {"url": "/chat", "body": {"model": "gpt", "messages": []}}}',
        b'{"msg": "sent", "request": {"url": "https://shop/orders", "body": {"input": "x"}}}',
        b'{"msg": "calling", "to": {"url": "https://api.openai.com/v1/chat/completions"}}',
        b'{\n  "port": 8080\n}',
    ],
)
def test_a_line_that_holds_no_call_is_passed_over(read, other):
    good = lines(RECORDS).encode().splitlines()
    calls, complaints = read(b"\n".join([other, good[0], other, *good[1:], other]))
    assert ([call.body_value() for call in calls], complaints) == (BODIES, [])
    assert [len(each) for each in read(other)] == [0, 1]


def test_a_bad_element_does_not_cost_the_array(read):
    calls, [complaint] = read(FORMS["indented array"].replace('"two"', "two"))
    assert [call.body for call in calls] == [BODIES[0], BODIES[2]]
    assert "line 16" in complaint


@pytest.mark.parametrize("cut", [1, 40])
def test_a_torn_array_gives_what_it_has(read, cut):
    calls, complaints = read(FORMS["array"][:-cut])
    assert (len(calls), len(complaints)) == (3 if cut == 1 else 2, 1)


def test_a_torn_gzip_file_gives_what_it_has(read):
    calls, complaints = read(gzip.compress(FORMS["records"].encode())[:-4])
    assert (len(calls), complaints) == (3, ["log is a gzip file that was cut short"])


def test_a_line_past_the_limit_is_skipped(read, monkeypatch):
    monkeypatch.setattr(opening, "MAX_TEXT_BYTES", 200_000)
    calls, [complaint] = read(lines([*BODIES[:2], chat(user("x" * 2_000_000)), BODIES[2]]))
    assert [call.body for call in calls] == BODIES
    assert complaint.startswith("log:3: skipped more than")


NO_LOGS = {
    "empty": (b"", "is empty"),
    "blank": (b" \r\n\n", "is empty"),
    "UTF-16": (FORMS["records"].encode("utf-16"), "save it as UTF-8"),
    "brackets": (b"[" * 1_000_000, "no call|200 containers"),
    "CSV": (f"case,prompt\n1,{SECRET}\n".encode(), "no call|invalid-json"),
    "digits": (b"9" * 1_000_000, "no call|number"),
    "exponent": (b"1e999999999999", "no call|number"),
    "swelling gzip": (gzip.compress(b"\n" * 2**25 + b"{}", 9), "swells"),
    "zip": (b"PK\x03\x04\x14\0", "is a zip archive"),
    "xz": (lzma.compress(b"{}"), "packed with xz"),
    "bzip2": (bz2.compress(b"{}"), "packed with bzip2"),
    "damaged gzip": (b"\x1f\x8b" + bytes(range(99)), "damaged gzip"),
}


@pytest.mark.parametrize("name", NO_LOGS)
@pytest.mark.parametrize("tool", ["verify", "cache", "drift", "diff"])
def test_what_is_no_log_gets_one_line(tmp_path, name, tool):
    data, message = NO_LOGS[name]
    (tmp_path / "bad").write_bytes(data)
    (tmp_path / "good").write_text(lines(RECORDS[:1]))
    second = [tmp_path / "good"] if tool in ("drift", "diff") else []
    done = command(tool, "--json", tmp_path / "bad", *second)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert re.search(message, done.err)
    assert SECRET not in done.err


@pytest.mark.parametrize("number", ["9" * 1_000_000, "1e999999999999"], ids=["digits", "exponent"])
@pytest.mark.parametrize("api", ['"messages":[]', '"prompt":""'], ids=["chat", "no rules"])
@pytest.mark.parametrize("tool", ["cache", "drift", "diff"])
def test_a_body_that_the_spec_refuses_gets_one_line(tmp_path, number, api, tool):
    (tmp_path / "bad").write_text(f'{{"model":"m",{api},"n":{number}}}')
    (tmp_path / "good").write_text(f'{{"model":"m",{api},"n":1}}')
    done = command(tool, tmp_path / "good", tmp_path / "bad")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "non-finite-number" in done.err


@pytest.mark.parametrize(
    "response",
    [
        {"object": "chat.completion", "choices": []},
        {"object": "response", "tools": []},
        {"type": "message", "role": "assistant", "stop_reason": "end_turn"},
    ],
)
def test_a_response_is_not_taken_for_a_request(read, response):
    calls, [complaint] = read(json.dumps(response | {"model": "m"}))
    assert not calls
    assert "a response, not a request" in complaint


def test_other_json_is_told_from_a_log(read):
    [complaint] = read('{\n  "name": "app",\n  "version": "1"\n}')[1]
    assert complaint.startswith("log holds no call; expected JSON that holds records")


def test_an_empty_folder_does_not_stop_the_other_logs(tmp_path):
    done = command("verify", "--json", tmp_path, "-", stdin=FORMS["records"])
    assert (done.status, len(json.loads(done.out)["rows"])) == (2, 3)
    assert "holds no call, in 0 files" in done.err


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "log").write_text(lines(BODIES * 1000))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*SAMEBYTES, "cache", "--jsonl", tmp_path / "log"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_output_is_the_same_in_any_locale():
    narrow = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    log = FORMS["bare bodies"]
    outputs = [run("cache", "--show-text", "-", stdin=log, env=env) for env in (None, narrow)]
    assert outputs[0].stdout == outputs[1].stdout
    assert "caf\u00e9 <U+2028>" in outputs[0].stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress(tmp_path):
    (tmp_path / "log").write_text(FORMS["records"])
    screen, terminal = os.openpty()
    arguments, env = [*SAMEBYTES, "verify", tmp_path / "log"], os.environ | {"TERM": "xterm"}
    done = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=terminal, env=env)
    assert b"Reading" in os.read(screen, 2**16)
    assert done.stdout.endswith(b"3 calls: 3 match\n")
    assert b"Reading" not in done.stdout
    os.close(screen)
    os.close(terminal)


def test_a_har_file_is_sorted_by_time(read):
    log = har([chat(user(str(second))) for second in (3, 1, 2)])
    for entry, second in zip(log["log"]["entries"][-3:], (3, 1, 2), strict=True):
        entry["startedDateTime"] = f"2026-12-26T12:00:0{second}Z"
    calls, _ = read(json.dumps(log))
    assert [call.body_value() for call in calls] == [chat(user(text)) for text in "123"]
    assert [call.entry for call in calls] == [3, 4, 2]
