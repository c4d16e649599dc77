"""The Recorder's own rules: labels, the plain method, sinks and files."""

import json
import os
import subprocess
import sys

import httpx2
import pytest
from support import blocks

import samebytes
from samebytes.traffic.response_reader import ResponseReader

from .samples import SECRET, chat, claude, command, recorded, schema, user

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
        ({1: SECRET}, "not-json"),
        ("[" * 100_000, "too-deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_body_with_no_fingerprint_is_a_warning(caplog, body, code):
    records = []
    samebytes.Recorder(records.append).record(body)
    assert records == []
    assert code in caplog.text
    assert SECRET not in caplog.text


def test_stored_digests_never_move():
    """Records outlive releases. If this must change, so must the version of the rules."""
    tool = {"name": "f", "input_schema": schema("b", "a") | {"x": [1.0, 1e-7, 0.00001, 2**70]}}
    assert recorded(claude(user("hi"), tools=[tool], max_tokens=1))["blocks"] == {
        "rules": "anthropic/1",
        "digests": [
            "model model 9d526d4eee1b8e0a /model",
            "tools item 31b2a64077dd187f1aa56606 /tools/0",
            "messages item 2e7a401c15475e6e /messages/0/content",
            "harmless item 6b86b273ff34fce1 /max_tokens",
        ],
    }


def test_mounted_transports_are_watched_once_and_elapsed_still_works():
    records = []
    recorder = samebytes.Recorder(records.append)
    mock = httpx2.MockTransport(lambda _: httpx2.Response(200, content=iter([b'{"model":"r"}'])))
    client = recorder.attach(recorder.attach(httpx2.Client(mounts={"all://": mock})))
    assert client.post("http://127.0.0.1/", json=chat()).elapsed.total_seconds() >= 0
    assert [record["response_model"] for record in records] == ["r"]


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
    assert command("verify", log).out == "240 calls: 240 match\n"


def test_the_manual_s_redacting_sink(tmp_path, monkeypatch):
    [code] = [block for block in blocks("docs/recording.md", "python") if "def redact" in block]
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
