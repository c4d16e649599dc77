import base64
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import any_doubles, values
from support import SAMEBYTES, check, failures, run, unruly

from samebytes.targets import protocol
from samebytes.targets.secrets import for_display
from samebytes.targets.target import Breakdown
from samebytes.validator.adapter import answer_to

FEW = ["--only", "structure", "--op", "canonicalize"]
ONE = "structure/null-member"


@pytest.mark.parametrize(
    ("how", "verdict", "detail"),
    [
        ("crash", "crash", "status 1; its standard error ends: something broke"),
        ("hang", "timeout", "no answer in 2 s"),
        ("unflushed", "timeout", "flush"),
        ("no-line-end", "timeout", "no line end"),
        ("log", "error", "logs belong on standard error): INFO working"),
        ("endless", "error", "longer than 16 MiB"),
        ("wrong-id", "error", "wrong id"),
        ("two-members", "error", "exactly one of"),
        ("no-member", "error", "exactly one of"),
        ("not-utf8", "error", "not UTF-8"),
        ("nan", "error", "non-finite-number"),
        ("error", "error", "cannot"),
        ("not-base64", "wrong-output", "base64"),
    ],
)
def test_one_bad_vector_costs_one_vector(how, verdict, detail):
    status, report = check(*FEW, "--timeout", 2, *unruly(how, ONE))
    [failure] = failures(report)
    assert (status, failure["id"], failure["verdict"]) == (1, ONE, verdict)
    assert detail in failure["detail"]


@pytest.mark.parametrize("how", [("flood", ONE), ("windows",), ("slow", "hello")])
def test_harmless_quirks_pass(how):
    assert check(*FEW, "--timeout", 1.5, *unruly(*how))[0] == 0


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (["--", "no-such-program"], "cannot start no-such-program"),
        (["--", "node adapter.js"], "no shell"),
        (["--raw", "fingerprint", "--", "no-such-program"], "cannot start"),
        (["--", sys.executable, "-c", "pass"], "exited with status 0"),
        (["--startup-timeout", 1, *unruly("hang")], "--startup-timeout"),
        (["--startup-timeout", 4, *unruly("unflushed")], "flush"),
        (unruly("log"), "INFO working"),
        (unruly("protocol-2"), '"protocol": 1'),
        (unruly("no-ops"), "offers none"),
        (unruly("error"), "turned hello down"),
    ],
)
def test_a_target_that_cannot_start_is_status_2(target, message):
    done = run("check", *target)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize("how", ["crash", "error"])
def test_failing_is_not_refusing(how):
    status, report = check("--only", "refusals/lone-*", "--op", "fingerprint", *unruly(how, "/"))
    assert status == 1
    assert {result["verdict"] for result in report["results"]} == {how}
    assert not report["problems"]  # a long streak, but it still answers an easy request


def test_an_adapter_that_keeps_dying_is_given_up_on():
    status, report = check(*unruly("crash", "-"))
    assert status == 1
    assert "Gave up" in report["problems"][0]
    assert sum(result["verdict"] == "crash" for result in report["results"]) < 10


def test_an_adapter_that_never_reads_cannot_block_a_long_request():
    only = ["--only", "structure/input-past-64-kib", "--op", "fingerprint"]
    _, report = check(*only, "--timeout", 1, *unruly("deaf", "hello"))
    assert [result["verdict"] for result in report["results"]] == ["timeout"]


def test_results_compare_as_json_values():
    swap = ["--only", "divergence/swap"]
    assert check(*swap, *unruly("index-as-float", "/"))[0] == 0
    assert check(*swap, *unruly("index-as-bool", "/"))[0] == 1


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def all_ended(pid_file):
    pids = ",".join(pid_file.read_text().split())
    states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True)
    return all(state.startswith("Z") for state in states.stdout.split())


unix_only = pytest.mark.skipif(os.name != "posix", reason="watches processes with ps and signals")


@unix_only
@pytest.mark.parametrize(
    ("how", "verdicts"), [("child", []), ("child-hang", ["timeout"]), ("child-crash", ["crash"])]
)
def test_no_grandchild_outlives_the_run(tmp_path, how, verdicts):
    pid_file = tmp_path / "pids"
    environment = os.environ | {"PID_FILE": str(pid_file)}
    _, report = check(*FEW, "--timeout", 2, *unruly(how, ONE), env=environment)
    assert [failure["verdict"] for failure in failures(report)] == verdicts
    assert eventually(lambda: all_ended(pid_file))


@unix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(("command", "when"), [("check", "hello"), ("check", "/"), ("fuzz", "-")])
def test_no_process_outlives_an_interrupt(tmp_path, number, command, when):
    pid_file = tmp_path / "pids"
    with subprocess.Popen(
        [*SAMEBYTES, command, *unruly("child-hang", when)],
        env=os.environ | {"PID_FILE": str(pid_file)},
        stderr=subprocess.PIPE,
        # A shell starts background jobs with Ctrl-C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert eventually(lambda: pid_file.exists() and pid_file.read_text())
        process.send_signal(number)
        assert (process.wait(20), process.stderr.read()) == (128 + number, b"")
    assert eventually(lambda: all_ended(pid_file))


members = st.sampled_from(
    ["id", "op", "result", "refused", "error", "json_base64", "fragments", "current", "previous"]
)
words = st.sampled_from(["hello", "chain", "fingerprint", "divergence", "e30=", "\ud800"])
lines = st.binary(max_size=20) | st.builds(
    lambda message, name: json.dumps({"id": name} | message).encode(),
    st.dictionaries(members, words | values(any_doubles | words, members), max_size=4),
    words,
)


@given(lines, st.sampled_from(["hello", "canonicalize", "chain"]))
def test_any_line_is_a_reply_or_a_clean_message(line, op):
    try:
        answer = protocol.read_answer(line, op)
        shown = protocol.hello_of(answer).name if op == "hello" else None
        shown = shown or protocol.reply_of(answer, op).detail
    except Breakdown as breakdown:
        shown = str(breakdown)
    assert for_display(shown).isprintable()


@given(lines)
def test_the_reference_adapter_answers_any_line(line):
    assert len(answer_to(line).keys() & {"result", "refused", "error"}) == 1


@given(st.text("AQg=\n", max_size=9))
def test_only_the_one_spelling_of_base64_is_taken_for_bytes(text):
    outcome = protocol.reply_of({"result": text}, "canonicalize").outcome
    assert (base64.b64encode(outcome).decode() if isinstance(outcome, bytes) else outcome) == text
