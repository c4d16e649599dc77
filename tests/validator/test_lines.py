"""`--raw OP --lines`, against programs as people write them."""

import json
import sys

import pytest
from support import check, failures, need, run

from samebytes import fingerprint_json
from samebytes.targets.lines import line_target
from samebytes.targets.session import Request, Session
from samebytes.targets.target import Timeouts

FLOAT, NULL = "numbers/whole-float", "structure/null-member"
START = """
import os, sys
from samebytes import InputError, canonicalize_json, fingerprint_json
out = os.fdopen(1, "wb")  # buffered, whatever PYTHONUNBUFFERED says
def say(text):
    out.write(text.encode() + b"\\n")
def answer(line):
    try:
        return fingerprint_json(line)
    except InputError:
        return ""
"""
BUFFERED = "for line in sys.stdin.buffer: say(answer(line))"
FLUSHING = "for line in sys.stdin.buffer: say(answer(line)); out.flush()"


def program(code):
    return [sys.executable, "-c", f"{START}{code}\nout.flush()"]


def by_lines(code, op="fingerprint"):
    return ["--raw", op, "--lines", "--", *program(code)]


@pytest.mark.parametrize(
    ("op", "code"),
    [
        ("fingerprint", FLUSHING),
        ("fingerprint", "out.write('\\r\\n'.join(map(answer, sys.stdin.buffer)).encode())"),
        (
            "canonicalize",
            "for line in sys.stdin.buffer: say(answer(line) and canonicalize_json(line).decode())",
        ),
    ],
    ids=["flushing", "all-at-the-end", "buffered"],
)
def test_a_right_program_conforms_and_the_claim_says_how(op, code):
    done = run("check", "--strict", "--skip", "probes/*-mib", *by_lines(code, op))
    assert done.returncode == 0, done.stdout
    assert "Left out: 1 vector, unfit for one line." in done.stdout
    assert done.stdout.endswith(f" for {op}, asked by lines\n")


def test_a_program_that_dies_of_invalid_input_is_started_again_and_has_not_refused():
    code = (
        "sys.stdin.reconfigure(errors='strict')\nfor line in sys.stdin: say(fingerprint_json(line))"
    )
    only = ["--only", "parsing/latin-1-byte", "--only", "refusals/lone-high-surrogate"]
    status, report = check(*only, "--only", "structure", *by_lines(code))
    assert (status, [f["verdict"] for f in failures(report)]) == (1, ["crash", "crash"])
    assert report["notices"][0].endswith("Catch the error, and print an empty line.")


def replies(code, texts):
    with line_target("fingerprint", program(code), None, Timeouts(1, 20)) as target:
        return list(Session(target).ask_all([Request("", "fingerprint", text) for text in texts]))


@pytest.mark.parametrize(
    ("misbehave", "failure"),
    [
        ("say('warning')", "error"),
        ("continue", "error"),
        ("os._exit(0)", "error"),
        ("os._exit(1)", "crash"),
        ("out.write(b'sha'); out.flush(); os._exit(1)", "crash"),
        ("import time; time.sleep(60)", "timeout"),
    ],
)
def test_one_bad_line_costs_one_answer(misbehave, failure):
    code = f"for line in sys.stdin.buffer:\n if line == b'150\\n': {misbehave}\n say(answer(line))"
    texts = [b"%d" % number for number in range(300)]
    expected = [(fingerprint_json(text), None) for text in texts]
    expected[150] = (None, failure)
    assert [reply[:2] for reply in replies(code, texts)] == expected


def test_a_program_may_outlive_its_input():
    assert replies(f"{FLUSHING}\nimport time; time.sleep(60)", [b"1", b"2"])[1].failure is None


def test_a_wrong_spelling_ends_the_run_with_no_other_verdict():
    status, report = check(*by_lines("for line in sys.stdin.buffer: say(answer(line)[7:])"))
    assert (status, [result["verdict"] for result in report["results"]]) == (1, ["wrong-output"])
    assert report["notices"][0].endswith("use --digest hex.")


def test_an_answer_may_differ_from_one_process_to_the_next():
    assert replies("for line in sys.stdin: say(str(os.getpid()))", [b"1"])[0].outcome.isdecimal()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import nothing_of_the_kind", "No module named"),
        (f"say('starting')\n{BUFFERED}", "more than two lines for two"),
        ("say(answer(sys.stdin.read()))", "one line for two"),
        ("for line in sys.stdin: say(os.urandom(8).hex())", "one request two answers"),
    ],
)
def test_a_program_that_does_not_answer_by_lines_is_status_2(code, message):
    done = run("check", *by_lines(code))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize("flush", ["", "out.flush()"])
def test_a_mistake_is_shrunk_by_lines(flush):
    code = f"for line in sys.stdin.buffer: say(answer(line.replace(b'null', b'true'))); {flush}"
    _, report = check("--only", NULL, *by_lines(code))
    assert [(w["input"], w["wrote"]) for w in report["witnesses"]] == [("null", "true")]


def test_fuzz_asks_by_lines():
    done = run("fuzz", "--json", "--strict", "--seed", 1, "--count", 450, *by_lines(BUFFERED))
    assert (done.returncode, json.loads(done.stdout)["tried"]) == (0, 450)
    jq = ["--raw", "canonicalize", "--lines", "--", need("jq"), "-cS", "."]
    found = json.loads(run("fuzz", "--json", "--seed", 1, "--count", 12, *jq).stdout)
    assert (found["ok"], found["by_lines"]) == (False, True)
