"""`samebytes record -- COMMAND`: real programs, their exit statuses, and how they are stopped."""

import os
import select
import signal
import subprocess
import sys

import pytest
from recording.gateway_rig import (
    TIMEOUT,
    loopback_server,
    pointed_at,
    records_in,
    restore_signals,
    without_providers,
)
from samples import command
from support import SAMEBYTES, run

from samebytes.recording.command import run_behind_gateway
from samebytes.recording.options import GatewayOptions
from samebytes.system.problem import Problem

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and modes")

CALLER = """
import os, signal, subprocess, sys, time, urllib.request

def call(model="m"):
    body = ('{"model": "%s", "messages": []}' % model).encode()
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    return urllib.request.urlopen(url, body).read()
"""
SDKS = """
import anthropic, openai

ask = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
gpt, claude = openai.OpenAI(), anthropic.Anthropic()
assert gpt.chat.completions.create(**ask).choices[0].message.content
with gpt.chat.completions.stream(**ask, stream_options={"include_usage": True}) as stream:
    assert stream.get_final_completion().choices[0].message.content
assert gpt.responses.create(model="m", input="Hello").output_text
with gpt.responses.stream(model="m", input="Hello") as stream:
    assert stream.get_final_response().output_text
assert claude.messages.create(**ask, max_tokens=9).content[0].text
with claude.messages.stream(**ask, max_tokens=9) as stream:
    assert stream.get_final_text()
"""


def program(text):
    return [sys.executable, "-c", CALLER + text]


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    for name in os.environ.keys() - without_providers().keys():
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.fixture
def log(tmp_path):
    return tmp_path / "calls.jsonl"


def test_real_sdks_need_no_change_and_no_key_and_pass_by_a_proxy(log):
    with loopback_server() as proxy:
        proxies = dict.fromkeys(("http_proxy", "HTTPS_PROXY", "ALL_PROXY"), proxy.url)
        arguments = ["record", "--output", log, "--keep-body", "--", sys.executable, "-c", SDKS]
        done = run(*arguments, env=os.environ | proxies)
    assert (done.returncode, done.stderr) == (0, f"samebytes: wrote 6 records to {log}\n")
    assert proxy.received == []
    records = records_in(log)
    apis = [record["blocks"]["rules"].partition("/")[0] for record in records]
    assert apis == ["chat", "chat", "responses", "responses", "anthropic", "anthropic"]
    for record in records:
        assert record["requested_model"] == "m"
        assert all(record[name] for name in ("response_model", "response_id", "usage"))
    assert command("verify", log).out.endswith("6 calls: 6 match\n")
    assert os.name != "posix" or log.stat().st_mode & 0o777 == 0o600


def test_the_program_keeps_its_input_output_and_status(log):
    script = "call(); print(input().upper(), sys.argv[1]); sys.exit(7)"
    done = run("record", "--output", log, *program(script), "--forward", stdin="hello\n")
    assert (done.returncode, done.stdout.split()) == (7, ["HELLO", "--forward"])


def test_a_second_run_adds_the_same_record_but_for_its_time_and_run(log):
    runs = [command("record", "--output", log, "--", *program("call()")) for _ in "ab"]
    assert ["after those that it already held" in done.err for done in runs] == [False, True]
    (command_1, run_1), (command_2, run_2) = (each["run"].split("-") for each in records_in(log))
    assert (command_1 == command_2, run_1 == run_2) == (True, False)
    first, second = (record | {"time": None, "run": None} for record in records_in(log))
    assert first == second
    assert first["url"] == "https://api.openai.com/v1/chat/completions"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (program(""), "no call reached the gateway: the program may set its base URL in code"),
        (program("sys.exit(3)"), "no call reached the gateway: the command failed with status 3"),
        (["no-such program"], "cannot start no-such program: .*give each word apart"),
    ],
    ids=["silent", "failed", "missing"],
)
def test_no_call_is_never_a_pass(words, reason):
    with pytest.raises(Problem, match=reason):
        run_behind_gateway(words, print, keep_body=False, options=GatewayOptions())


@pytest.mark.parametrize(
    ("lost", "told"),
    [
        ("post(base + '//chat/completions')", "1 of 2 calls left no record"),
        ("post(urllib.parse.urljoin(base, '/v1/chat/completions'))", "1 of 2 calls left no record"),
        ("post(base + '/responses', act='redirect', to='/moved')", "redirected past the gateway"),
        ("post(os.environ['GROQ_BASE_URL'] + '/chat/completions')", "give --upstream groq=URL"),
        ("os.remove('calls.jsonl'); call()", "1 of 2 records were lost"),
    ],
    ids=["two slashes", "no prefix", "redirect", "no destination", "log deleted"],
)
def test_a_call_that_is_lost_beside_a_good_one_fails_the_run(tmp_path, lost, told):
    script = f"""
def post(url, **headers):
    try:
        urllib.request.urlopen(urllib.request.Request(url, b"{{}}", headers))
    except urllib.error.HTTPError:
        pass

base = os.environ["OPENAI_BASE_URL"]
call()
{lost}
"""
    with loopback_server() as upstream:
        options = ["--forward", "--upstream", f"openai={upstream.url}/v1"]
        # A call that was forwarded to a guessed address would show at the proxy.
        environment = os.environ | {"https_proxy": upstream.url}
        done = run("record", *options, "--", *program(script), cwd=tmp_path, env=environment)
    assert (done.returncode, told in done.stderr) == (2, True), done.stderr
    assert {each.target for each in upstream.received} <= {"/v1/chat/completions", "/v1/responses"}


def test_clients_for_other_clouds_stay_on_this_machine(log):
    script = """
import anthropic, openai

ask = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
for client in (openai, openai.AzureOpenAI(api_version="1"), openai.BedrockOpenAI()):
    assert client.chat.completions.create(**ask).choices
for client in (
    anthropic.AnthropicFoundry(),
    anthropic.AnthropicBedrock(aws_region="r"),
    anthropic.AnthropicBedrockMantle(),
    anthropic.AnthropicVertex(region="r", project_id="p", access_token="dummy"),
):
    assert client.messages.create(**ask, max_tokens=9).content
"""
    with loopback_server() as provider:
        own = {
            "HOME": str(log.parent),
            "OPENAI_API_KEY": "dummy",
            "ANTHROPIC_FOUNDRY_RESOURCE": "r.invalid/",
        }
        environment = pointed_at(provider.url) | own | {"https_proxy": provider.url}
        done = run("record", "--output", log, "--", *program(script), env=environment)
    assert (done.returncode, provider.received) == (0, []), done.stderr
    assert len(records_in(log)) == 7


@pytest.mark.parametrize(
    ("config", "variables", "resolved"),
    [
        ("region=eu-west-1\naws_access_key_id=own\naws_secret_access_key=s", {}, "eu-west-1 own"),
        (
            None,
            {
                "AWS_DEFAULT_REGION": "eu-west-2",
                "AWS_ACCESS_KEY_ID": "own",
                "AWS_SECRET_ACCESS_KEY": "s",
            },
            "eu-west-2 own",
        ),
        (None, {}, "us-east-1 samebytes-dummy-key"),
    ],
    ids=["profile", "variable", "nothing"],
)
def test_aws_s_region_and_credentials_are_the_program_s_own(tmp_path, config, variables, resolved):
    if config:
        (tmp_path / ".aws").mkdir()
        (tmp_path / ".aws" / "config").write_text(f"[default]\n{config}")
    script = """
import boto3

session = boto3.Session()
assert "AWS_REGION" not in os.environ
print(session.region_name, session.get_credentials().access_key)
session.client("bedrock-runtime").converse(modelId="m", messages=[])
"""
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path))
    done = run("record", "--", *program(script), cwd=tmp_path, env=os.environ | home | variables)
    assert (done.returncode, done.stdout.strip()) == (0, resolved), done.stderr


AGENT = """
import json, openai

client, messages = openai.OpenAI(), [{"role": "user", "content": "Hello"}]
schema = {"properties": {"n": {"type": "integer", "minimum": 5.0}}, "required": ["n"]}
tools = [
    {"type": "function", "function": {"name": name, "parameters": schema}}
    for name in ("get_order", "refund\\x1b")
]
while True:
    try:
        said = client.chat.completions.create(
            model="m", messages=messages, tools=tools, tool_choice=sys.argv[1]
        ).choices[0].message
    except openai.BadRequestError:
        break
    if not said.tool_calls:
        print(said.content)
        break
    [call] = said.tool_calls
    print(call.function.name, call.function.arguments)
    messages += [said, {"role": "tool", "tool_call_id": call.id, "content": "done"}]
"""


@pytest.mark.parametrize(
    ("options", "choice", "status", "printed", "told"),
    [
        (["--tools", "get_*"], "auto", 0, 'get_order {"n": 5}\nok', "called: refund<U+001B>."),
        (["--replies", "script"], "auto", 0, 'get_order {"n": 7}\nBye', "as far as script:4"),
        ([], "required", 2, "", "with --tools, or script the turn with --replies"),
    ],
    ids=["tools", "replies", "a call is demanded"],
)
def test_an_agent_runs_its_tools(tmp_path, options, choice, status, printed, told):
    script = '{"tool": "get_order", "arguments": {"n": 7}}\r\n\r\n{"text": "Bye"}\r\n{"text": ""}'
    (tmp_path / "script").write_text(script, encoding="utf-8-sig", newline="")
    done = run("record", *options, "--", *program(AGENT), choice, cwd=tmp_path)
    assert (done.returncode, done.stdout.strip().replace("\r", "")) == (status, printed)
    assert told in done.stderr


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("{'text': 'a'}", "double quotes"),
        ('{"text": "a", "tool": "b"}', "expected {"),
        ('{"txt": "a"}', "expected {"),
        ('{"tool": "a", "arguments": "{}"}', '"arguments" must be an object'),
        ('{"tool": "a", "arguments": {"n": NaN}}', "non-finite"),
    ],
)
def test_a_bad_script_is_refused_with_its_line_before_the_program_starts(tmp_path, line, told):
    script, log = tmp_path / "script", tmp_path / "log"
    script.write_text('{"text": "fine"}\n' + line)
    done = command("record", "--output", log, "--replies", script, "--", *program("call()"))
    assert (done.status, log.exists()) == (2, False)
    assert "script:2: " in done.err
    assert told in done.err


def test_two_runs_of_a_hooked_program_compare_equal(tmp_path):
    script = """
import httpx2, samebytes

client = samebytes.Recorder(sys.argv[1]).attach(httpx2.Client())
client.post(os.environ["OPENAI_BASE_URL"] + "/responses", json={"model": "m", "input": "Hello"})
"""
    keyed = os.environ | {"SAMEBYTES_KEY": "a long random key"}
    logs = [tmp_path / name for name in "ab"]
    for own_log in logs:
        run("record", "--", *program(script), own_log, cwd=tmp_path, env=keyed)
    [first], [second] = map(records_in, logs)
    assert first["url"] != second["url"]
    assert command("drift", "--strict", *logs).status == 0
    assert [each["outline"] for each in records_in(tmp_path / "calls.jsonl")] == [
        first["outline"]
    ] * 2


def test_the_log_is_not_the_script(log):
    log.write_text(script := '{"text": "a"}\n{"text": "b"}\n')
    done = command("record", "--output", log, "--replies", log, "--", *program("call()"))
    assert (done.status, log.read_text()) == (2, script)


def test_the_log_is_not_where_the_program_s_output_goes(log):
    with log.open("wb") as output:
        words = [*SAMEBYTES, "record", "--output", log, "--", *program("call(); print('x')")]
        done = subprocess.run(words, stdout=output, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, log.read_text()) == (2, "")
    assert "also the program's input or output" in done.stderr


def test_a_log_that_cannot_be_opened_stops_it_before_the_program_starts(tmp_path):
    done = run("record", "--output", tmp_path / "missing" / "log", "--", *program("print('ran')"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "No such file" in done.stderr


@posix_only
def test_a_full_disk_fails_no_call_and_keeps_what_fitted(log):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    script = "call('first'); call('long' * 1000); print(bool(call('no room')))"
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = run("record", "--output", log, "--", *program(script), preexec_fn=limit, env=environment)
    assert (done.returncode, done.stdout) == (2, "True\n")
    assert "the disk may be full" in done.stderr
    assert "2 of 3 calls left no record" in done.stderr
    assert '"requested_model":"first"' in log.read_text().splitlines()[0]


def test_lines_of_output_and_errors_arrive_whole():
    script = "os.write(1, b'out'); os.write(2, b'error\\n'); call(); os.write(1, b'put\\nlast')"
    records, lines = [], []
    status = run_behind_gateway(
        program(script),
        records.append,
        keep_body=False,
        options=GatewayOptions(),
        on_output=lines.append,
    )
    assert (status, len(records), sorted(lines)) == (0, 1, [b"error\n", b"last", b"output\n"])


def test_a_failure_in_taking_the_output_ends_the_program():
    def on_output(_line):
        raise BrokenPipeError

    endless = program("while True: print('line')")
    with pytest.raises(BrokenPipeError):
        run_behind_gateway(
            endless, print, keep_body=False, options=GatewayOptions(), on_output=on_output
        )


@posix_only
@pytest.mark.parametrize(
    ("ending", "signals", "status", "models"),
    [
        ("sys.exit(3)", [], 3, ["m"]),
        ("os.kill(os.getpid(), 9)", [], 137, ["m"]),
        ("time.sleep(99)", ["SIGINT"], 130, ["m", "SIGINT"]),
        ("time.sleep(99)", ["SIGTERM"], 143, ["m", "SIGTERM"]),
        ("time.sleep(99)", ["SIGHUP", "SIGTERM"], 129, ["m"]),
    ],
    ids=["exit", "crash", "Ctrl-C", "SIGTERM", "ignored"],
)
def test_however_it_ends_no_process_is_left(log, ending, signals, status, models):
    script = f"""
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
    signal.signal(number, signal.SIG_IGN)
subprocess.Popen(["sleep", "99"])  # it ignores them too, and holds our output open
if {len(signals)} == 1:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: sys.exit(not call(signal.Signals(number).name)))
call()
print(flush=True)
{ending}
"""
    words = [*SAMEBYTES, "record", "--output", log, "--", *program(script)]

    with subprocess.Popen(words, stdout=subprocess.PIPE, preexec_fn=restore_signals) as process:
        process.stdout.readline()
        for name in signals:
            process.send_signal(signal.Signals[name])
        assert process.wait(TIMEOUT) == status
        assert select.select([process.stdout], [], [], 10)[0], "a process still holds the pipe"
    assert [record["requested_model"] for record in records_in(log)] == models


@pytest.mark.parametrize(
    ("name", "held"),
    [
        ("new.jsonl.gz", b""),
        ("packed", b"\x1f\x8b\x08"),
        ("pretty.json", b'{\n  "model": "m"\n}\n'),
        ("one-line.har", b'{"log": {"entries": []}}\n'),
        ("one-line.json", b'{"model": "m"}'),
        ("two-lines.json", b'{"calls": [\n{"model": "m"}]}'),
        ("array.json", b'[{"model": "m"}]\n'),
    ],
)
def test_a_file_that_a_record_would_spoil_is_refused_before_the_run(tmp_path, name, held):
    (tmp_path / name).write_bytes(held)
    done = run("record", "--output", name, "--", sys.executable, "-c", "print(1)", cwd=tmp_path)
    assert (done.returncode, done.stdout, (tmp_path / name).read_bytes()) == (2, "", held)
    assert "plain" in done.stderr
