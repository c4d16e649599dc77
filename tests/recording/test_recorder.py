"""The Recorder's own rules: labels, the plain method, sinks and files."""

import json
import os
import subprocess
import sys

import httpx2
import pytest
from samples import SECRET, chat, command, user
from support import blocks

import samebytes
from samebytes.providers.response_reader import ResponseReader
from samebytes.suite.schemas import schema_violation

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and limits")


def test_the_public_surface():
    public = {name for name in dir(samebytes.Recorder(print)) if not name.startswith("_")}
    assert public == {"attach", "labels", "record"}


def test_labels_nest_and_end():
    records = []
    recorder = samebytes.Recorder(records.append)
    with recorder.labels(template_version="t", case="outer"):
        with recorder.labels(case=17):
            recorder.record("{}")
        recorder.record("{}")
    recorder.record("{}")
    seen = [(record["template_version"], record.get("case")) for record in records]
    assert seen == [("t", "17"), ("t", "outer"), (None, None)]


@pytest.mark.parametrize("body", [chat(), json.dumps(chat()), json.dumps(chat()).encode()])
@pytest.mark.parametrize(
    "response", [{"model": "r"}, '\n\n{\n"model": "r"}', b'data: {"model":\r\ndata: "r"}\r\n\r\n']
)
def test_the_plain_method(body, response):
    records = []
    recorder = samebytes.Recorder(records.append, keep_body=True)
    recorder.record(body, response, url="https://u:p@host/v1?key=k#f", status=200, attempt=2)
    [record] = records
    assert record["request_fp"] == samebytes.fingerprint(chat())
    assert json.loads(record["body"]) == chat()
    seen = [record[name] for name in ("response_model", "url", "status", "attempt")]
    assert seen == ["r", "https://host/v1", 200, 2]


@pytest.mark.parametrize("url", ["name:hunter2@host/v1", "https://name:hunter2/x@host/v1"])
def test_a_malformed_url_keeps_no_password(url):
    records = []
    samebytes.Recorder(records.append).record("{}", url=url)
    assert len(records) == 1
    assert "hunter2" not in json.dumps(records)


@pytest.mark.parametrize(
    "text",
    [b'data: {"model":"r"}\n\ndata: {"usage":{"n":1}}', b'\n {"model":"r",\n"usage":{"n":1}}'],
)
def test_a_response_may_be_split_anywhere(text):
    for cut in range(len(text)):
        reply = ResponseReader()
        reply.feed(text[:cut])
        reply.feed(text[cut:])
        reply.end()
        assert (reply.model, reply.usage) == ("r", {"n": 1})


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (f'{{"{SECRET}": NaN}}', "non-finite-number"),
        (f'{{"{SECRET}": 1, "{SECRET}": 2}}', "duplicate-name"),
        ('{"a": "\\ud800"}', "lone-surrogate"),
        (SECRET, "invalid-json"),
        ({(1, 2): SECRET}, "not-json"),
        ({1: SECRET, "1": 2}, "duplicate-name"),
        ({SECRET: float("nan")}, "non-finite-number"),
        ("[" * 100_000, "too-deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_body_with_no_fingerprint_leaves_a_trace(caplog, body, code):
    records = []
    samebytes.Recorder(records.append).record(body, {"model": "r"})
    [record] = records
    assert (record["request_fp"], record["refused"], record["response_model"]) == (None, code, "r")
    assert schema_violation(record, "record") is None
    assert code in caplog.text
    assert SECRET not in caplog.text + json.dumps(record)


@pytest.mark.parametrize("key", [None, "", "a long random key"])
def test_a_record_has_an_outline_only_under_a_key(monkeypatch, key):
    monkeypatch.delenv("SAMEBYTES_KEY", raising=False)
    if key is not None:
        monkeypatch.setenv("SAMEBYTES_KEY", key)
    records, body = [], json.dumps(chat(user=SECRET, temperature=1.0))
    samebytes.Recorder(records.append).record(body)
    [record] = records
    assert record.get("outline") == (samebytes.outline_json(body, key) if key else None)
    assert schema_violation(record, "record") is None
    assert not [word for word in (SECRET, "random key") if word in json.dumps(record)]


def test_a_dict_with_integer_keys_has_the_fingerprint_of_what_an_sdk_sends():
    records = []
    samebytes.Recorder(records.append).record({"logit_bias": {50256: -100}})
    assert records[0]["request_fp"] == samebytes.fingerprint_json('{"logit_bias":{"50256":-100}}')


@pytest.mark.parametrize(
    ("body", "kept"),
    [('{"a": "\ud83d"}', True), (b'{"a": "\xff"}', False), ({"a": {1, 2}}, False)],
    ids=["text", "no text", "no JSON"],
)
def test_such_a_body_is_kept_if_it_is_text(tmp_path, body, kept):
    samebytes.Recorder(tmp_path / "log", keep_body=True).record(body)
    record = json.loads((tmp_path / "log").read_text())
    assert (record["request_fp"], record.get("body")) == (None, body if kept else None)


def test_mounted_transports_are_watched_once_and_elapsed_still_works():
    records = []
    recorder = samebytes.Recorder(records.append)
    mock = httpx2.MockTransport(lambda _: httpx2.Response(200, content=iter([b'{"model":"r"}'])))
    client = recorder.attach(recorder.attach(httpx2.Client(mounts={"all://": mock})))
    assert client.post("http://127.0.0.1/", json=chat()).elapsed.total_seconds() >= 0
    assert [record["response_model"] for record in records] == ["r"]


@pytest.mark.parametrize("start", [b"", b"\r\n ", b"\xef\xbb\xbf"])
def test_a_json_object_is_a_call_whatever_its_content_type(start):
    records = []
    mock = httpx2.MockTransport(lambda _: httpx2.Response(200))
    client = samebytes.Recorder(records.append).attach(httpx2.Client(transport=mock))
    client.post("http://127.0.0.1/", content=start + b'{"a": 1}')
    client.post("http://127.0.0.1/", content=start + b"a=1")
    assert [record["request_fp"] for record in records] == [samebytes.fingerprint({"a": 1})]


def test_a_one_time_body_is_left_for_the_provider(caplog):
    records = []
    echo = httpx2.MockTransport(lambda request: httpx2.Response(200, content=request.content))
    client = samebytes.Recorder(records.append).attach(httpx2.Client(transport=echo))
    headers = {"Content-Type": "application/json"}
    assert client.post("http://127.0.0.1/", content=iter([b"{}"]), headers=headers).text == "{}"
    assert records == []
    assert "one-time stream" in caplog.text


def test_mistakes_in_setting_up_are_errors():
    async def sink(record):
        pass

    with pytest.raises(TypeError, match="never awaited"):
        samebytes.Recorder(sink)
    with pytest.raises(TypeError, match="httpx2 client"):
        samebytes.Recorder(print).attach(object())


@posix_only
@pytest.mark.parametrize("exists", [False, True])
def test_a_file_with_bodies_is_for_its_owner_alone(tmp_path, exists):
    path = tmp_path / "log"
    if exists:
        path.touch()
        path.chmod(0o644)
    samebytes.Recorder(path, keep_body=True).record(chat())
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_file_that_cannot_be_written_is_a_warning(tmp_path, caplog):
    samebytes.Recorder(tmp_path / "missing" / "log").record(chat())
    assert "a call was not recorded" in caplog.text


@posix_only
def test_a_full_disk_costs_only_the_record_that_did_not_fit(tmp_path):
    script = """
import resource, sys, samebytes
recorder = samebytes.Recorder(sys.argv[1], keep_body=True)
recorder.record({"model": "first"})
most = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, most))
recorder.record({"model": "long" * 1000})
recorder.record({"model": "no room"})
resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
recorder.record({"model": "last"})
"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "log"], capture_output=True)
    assert (done.returncode, done.stderr.count(b"was not recorded")) == (0, 2)
    checked = command("verify", "--jsonl", tmp_path / "log")
    assert [(row["line"], row["verdict"]) for row in checked.rows] == [(1, "match"), (3, "match")]


def test_another_writer_s_death_in_mid_line_costs_only_its_own_record(tmp_path):
    log = tmp_path / "log"
    recorder = samebytes.Recorder(log, keep_body=True)
    for _ in range(6):
        recorder.record(chat())
        with log.open("a") as other:
            other.write('{"request_fp":"sha256:44')
    rows = command("verify", "--jsonl", log).rows
    assert [row["line"] for row in rows if row["verdict"] == "match"] == [1, 3, 5, 7, 9, 11]


@posix_only
def test_a_writer_that_never_gives_up_its_turn_costs_no_record(tmp_path):
    import fcntl

    with (tmp_path / "log").open("a+") as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        samebytes.Recorder(tmp_path / "log").record(chat())
        assert json.loads(other.read())["requested_model"] == "gpt"


@posix_only
def test_a_stream_that_is_open_at_a_fork_is_recorded_once(tmp_path):
    script = """
import os, sys, httpx2, samebytes
mock = httpx2.MockTransport(lambda _: httpx2.Response(200, content=iter([b"{", b"}"])))
client = samebytes.Recorder(sys.argv[1]).attach(httpx2.Client(transport=mock))
with client.stream("POST", "http://127.0.0.1/", json={"model": "parent"}):
    if os.fork():
        os.wait()
    else:
        client.post("http://127.0.0.1/", json={"model": "child"})
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "log"], check=True)
    records = map(json.loads, (tmp_path / "log").read_text().splitlines())
    assert [record["requested_model"] for record in records] == ["child", "parent"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_program_that_is_short_of_memory_outlives_a_huge_call():
    script = """
import resource, samebytes
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
recorder = samebytes.Recorder(lambda record: print(record["requested_model"]))
huge = "a" * 70_000_000
recorder.record({"model": "huge", "messages": [{"role": "user", "content": huge}]})
recorder.record('{"model": "next"}')
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0
    warned = "a call was not recorded: MemoryError" in done.stderr
    assert done.stdout.split() == (["next"] if warned else ["huge", "next"])


def test_processes_do_not_mix_their_lines(tmp_path):
    script = """
import sys, samebytes
recorder = samebytes.Recorder(sys.argv[1], keep_body=True)
print(flush=True)
sys.stdin.read()
for number in range(60):
    recorder.record({"model": f"{sys.argv[2]} {number}", "input": "x" * 70_000})
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    log = tmp_path / "log"
    writers = [subprocess.Popen([sys.executable, "-c", script, log, n], **pipes) for n in "abcd"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.close()
    assert [writer.wait() for writer in writers] == [0] * 4
    assert command("verify", log).out.endswith("240 calls: 240 match\n")


def test_the_manual_s_redacting_sink(tmp_path, monkeypatch):
    [code] = [
        block for block in blocks("docs/reference/record.md", "python") if "def redact" in block
    ]
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    names["recorder"].record(chat(user("write to\nann@example.com")))
    names["recorder"].record(chat())
    first = json.loads((tmp_path / "calls.jsonl").read_text().splitlines()[0])
    assert json.loads(first["body"]) == chat(user("write to\nEMAIL"))
    done = command("verify", "calls.jsonl")
    assert done.status == 0
    assert "call 1 (calls.jsonl:1): unchecked: the body was redacted" in done.out
