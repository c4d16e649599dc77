"""The log reader: its forms, its complaints and its limits."""

import base64
import gzip
import json
import os
import re
import subprocess
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SAMEBYTES, run

import samebytes
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.traffic import unpack
from samebytes.traffic.log import Reader
from samebytes.traffic.values import decode

from .samples import SECRET, chat, claude, command, lines, record, recorded, schema, user

BODIES = [chat(user("caf\u00e9 \u2028")), chat(user("two")), chat(user("three"))]
RECORDS = [record(body) for body in BODIES]
URL = "https://api.openai.com/v1/chat/completions"


def har(bodies):
    answer = base64.b64encode(b'{"model": "r", "usage": {"n": 1}}').decode()
    response = {"status": 200, "content": {"text": answer, "encoding": "base64"}}
    posts = [{"url": f"{URL}?key=k", "postData": {"text": json.dumps(body)}} for body in bodies]
    requests = [{"url": "https://host/logo.png"}, *posts]
    return {"log": {"entries": [{"request": each, "response": response} for each in requests]}}


BATCH = [{"custom_id": str(n), "params": body} for n, body in enumerate(BODIES)]
FORMS = {
    "records": lines(RECORDS),
    "bare bodies": "\n".join(json.dumps(body, ensure_ascii=False) for body in BODIES),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(BODIES, indent=2),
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


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(data):
        (tmp_path / "log").write_bytes(data.encode() if isinstance(data, str) else data)
        complaints = []
        return list(Reader(complaints.append).calls(["log"])), complaints

    return read


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("chunk", [7, 2**17])
def test_every_form_gives_the_same_calls(read, monkeypatch, form, saved, chunk):
    monkeypatch.setattr("samebytes.traffic.log.CHUNK_BYTES", chunk)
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
        SECRET.encode(),
        b'{"body": "\xff"}',
        b'{"body": "{}", "body": "[]"}',
        json.dumps({SECRET: 1}).encode(),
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


def test_records_among_a_program_s_other_output(read):
    calls, complaints = read(f"[INFO] sending\n{json.dumps(RECORDS[0])}\n" * 150)
    assert (len(calls), len(complaints)) == (150, 150)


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
    monkeypatch.setattr(unpack, "MAX_TEXT_BYTES", 200_000)
    calls, [complaint] = read(lines([*BODIES[:2], chat(user("x" * 2_000_000)), BODIES[2]]))
    assert [call.body for call in calls] == BODIES
    assert complaint.startswith("log:3: skipped more than")


NO_LOGS = {
    "empty": (b"", "is empty"),
    "blank": (b" \r\n\n", "is empty"),
    "UTF-16": (FORMS["records"].encode("utf-16"), "save it as UTF-8"),
    "brackets": (b"[" * 1_000_000, "200 containers"),
    "CSV": (f"case,prompt\n1,{SECRET}\n".encode(), "(?i)(not JSON|invalid-json)"),
    "digits": (b"9" * 1_000_000, "number"),
    "exponent": (b"1e999999999999", "number"),
    "swelling gzip": (gzip.compress(b"\n" * 2**25 + b"{}", 9), "swells"),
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


def test_other_json_is_told_from_a_log(read):
    assert read('{\n  "name": "app",\n  "version": "1"\n}')[1] == [
        "log is not a log: line 1 holds an object of 2 members, with no request_fp, body, model, "
        "messages or input; expected records with a request_fp or a body, or request bodies, as "
        "JSON Lines or a JSON array; a batch; or a HAR file"
    ]


def test_a_folder_does_not_stop_the_other_logs(tmp_path):
    done = command("verify", "--json", tmp_path, "-", stdin=FORMS["records"])
    assert (done.status, len(json.loads(done.out)["rows"])) == (2, 3)
    assert "is a folder" in done.err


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
    assert done.stdout == b"3 calls: 3 match\n"
    os.close(screen)
    os.close(terminal)


numbers = st.from_regex(r"-?[1-9][0-9]{0,24}(\.[0-9]{1,3})?(e-?[0-9]{1,3})?", fullmatch=True)
near_ties = st.builds("{}.{}".format, st.integers(2**53 - 9, 2**53 + 9), st.integers(0, 9))


@given(numbers | near_ties | st.sampled_from(["-0", "NaN", "9" * 309, '{"a":1,"a":1}']))
def test_exact_numbers_still_have_the_reference_s_form(text):
    try:
        ours = samebytes.canonicalize(decode(text))
    except samebytes.InputError:
        ours = REFUSED
    assert ours == right_outcome("canonicalize", text.encode())


TOOLS = [{"name": "f", "input_schema": schema("a")}]
RICH = [
    record(claude(user([{"type": "text", "text": "a"}]), tools=TOOLS), url=URL, attempt=2),
    recorded(chat(), session="s", case="c") | {"usage": {"cache_read_input_tokens": 1}},
    {"model": "m", "input": [user("a")], "text": {"format": {"schema": {}}}, "prompt": "p"},
    claude(user([{"type": "tool_result", "content": [{"type": "image"}]}]), tools=TOOLS),
    har([chat()]),
    {"requests": BATCH[:1]},
]
ODD = [
    "null",
    "[]",
    "{}",
    '"\\ud800"',
    "1e999",
    "true",
    "-1",
    '""',
    "[[1]]",
    "1" * 30,
    '{"":1,"":1}',
]
TOKENS = [re.findall(r'"(?:\\.|[^"\\])*"|\S', json.dumps(entry)) for entry in RICH]


@st.composite
def spoiled_logs(draw):
    """Good entries with a few values, names or bytes replaced."""
    log = []
    for tokens in draw(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=4)):
        tokens = list(tokens)
        for _ in range(draw(st.integers(0, 2))):
            start = end = draw(st.integers(0, len(tokens) - 1))
            depth = tokens[start] in "[{"
            while depth and end + 1 < len(tokens):
                end += 1
                depth += (tokens[end] in ("[", "{")) - (tokens[end] in ("]", "}"))
            tokens[start : end + 1] = [draw(st.sampled_from(ODD))]
        log.append("".join(tokens).encode())
    return b"\n".join(log) + draw(st.binary(max_size=3))


@settings(max_examples=150)
@given(spoiled_logs())
def test_a_spoiled_log_never_gets_a_traceback(tmp_path_factory, data):
    other = tmp_path_factory.getbasetemp() / "unspoiled"
    other.write_text(lines(RICH))
    for arguments in (
        ["verify", "-"],
        ["cache", "--show-text", "--consecutive", other, "-"],
        ["drift", "--show-text", "-", other],
        ["diff", "--calls", 1, 1, "-", other],
    ):
        with patch("samebytes.traffic.verify.MAX_UNEXPLAINED", 0):  # for speed
            done = command(*arguments, stdin=data)
        assert done.status in (0, 1) or done.err.startswith("samebytes: ")
