"""`check --from`: a service that tidies what no vector holds is caught by its own traffic."""

import json
import sys

import pytest
from support import check, mistaken, run, unruly

from samebytes import Recorder, fingerprint_json
from samebytes.suite.schemas import schema_violation

SECRET = "the launch is on Tuesday"
FEW = ["--only", "structure", "--op", "fingerprint"]
TIDIES = """
import json, sys, samebytes
for line in sys.stdin.buffer:
    print(line, file=sys.stderr)
    value = json.loads(line)
    if isinstance(value, dict):
        value.pop("acme_route", None)
    print(samebytes.fingerprint(value), flush=True)
"""
TIDYING = ["--raw", "fingerprint", "--lines", "--", sys.executable, "-c", TIDIES]


def body(**more):
    return {"model": "gpt-4o", "messages": [{"role": "user", "content": SECRET}], **more}


def log_of(folder, *bodies):
    recorder = Recorder(folder / "calls.jsonl", keep_body=True)
    for each in bodies:
        recorder.record(json.dumps(each))
    return ["--from", folder / "calls.jsonl"]


def test_a_right_target_keeps_its_claim_and_a_repeated_body_is_asked_once(tmp_path):
    log = log_of(tmp_path, body(), body(), body(seed=1))
    status, report = check(*log, "--op", "outline", "--reference")
    assert (status, report["conforms"], len(report["logged"])) == (0, True, 2)


def test_a_wrong_answer_fails_the_run_and_shows_no_text(tmp_path):
    log = log_of(tmp_path, body(), body(acme_route="eu"))
    reports = [f"--report={tmp_path}/out/r.{suffix}" for suffix in ("json", "xml", "md", "html")]
    assert run("check", *FEW, *TIDYING).returncode == 0
    done = run("check", *FEW, *log, *reports, "--verbose", *TIDYING)
    shown = done.stdout + "".join(path.read_text() for path in (tmp_path / "out").iterdir())
    assert (done.returncode, "calls.jsonl:2" in done.stdout) == (1, True)
    assert done.stdout.endswith("No claim of conformance: a body from the log fails.\n")
    assert "Tuesday" not in shown and "acme_route" not in shown
    assert schema_violation(json.loads((tmp_path / "out/r.json").read_text()), "report") is None


def test_show_text_gives_a_witness(tmp_path):
    _, report = check(*FEW, *log_of(tmp_path, body(acme_route="eu")), "--show-text", *TIDYING)
    assert [(w["input"], w["wrote"]) for w in report["witnesses"]] == [('{"acme_route":0}', "{}")]


def test_a_known_fault_is_named_and_can_be_accepted(tmp_path):
    log = log_of(tmp_path, body(temperature=1.0))
    target = ["--only", "structure/null-member", *log, *unruly("recipe")]
    status, report = check(*target)
    assert (status, report["logged"][0]["faults"]) == (1, ["keeps-point-zero"])
    assert check("--accept", "keeps-point-zero", *target)[0] == 0


def test_a_refused_body_fails_unless_it_is_large(tmp_path):
    target = ["--only", "structure/null-member", *mistaken("refuses-temperature")]
    assert check(*log_of(tmp_path, body(temperature=1, user="x" * 200_000)), *target)[0] == 0
    assert check(*log_of(tmp_path, body(temperature=1)), *target)[0] == 1


def test_a_body_is_not_put_within_another_request(tmp_path, serve):
    seen = []

    def respond(handler, text):
        seen.append(json.loads(text))
        handler.reply(200, fingerprint_json(text).encode())

    target = ["--within", "chat", "--raw", "fingerprint", "--url", serve(respond)]
    assert check("--only", "numbers/whole-float", *log_of(tmp_path, body()), *target)[0] == 0
    assert seen[-1] == body()


def test_a_large_log_is_sampled_and_says_so(tmp_path):
    log = log_of(tmp_path, *(body(seed=number) for number in range(1100)))
    done = run("check", *FEW, *log, *TIDYING)
    assert "From the log: 1,000 of 1,000 bodies pass (a sample of 1,100)." in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--op", "chain", "--reference"], "--from needs one of"),
        (["--answers", "-"], "--from needs a target that can be asked"),
        (["--reference", "--report", "calls.json"], "is also an input"),
    ],
)
def test_a_job_that_cannot_be_done(tmp_path, arguments, message):
    log_of(tmp_path, body())[1].rename(tmp_path / "calls.json")
    done = run("check", "--from", ".", *arguments, cwd=tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_log_with_no_bodies_or_a_damaged_line_is_status_2(tmp_path):
    Recorder(tmp_path / "bare.jsonl").record(body())
    assert run("check", *FEW, "--from", tmp_path / "bare.jsonl", "--reference").returncode == 2
    _, path = log_of(tmp_path, body())
    path.write_text(path.read_text() + path.read_text()[:-40] + "\n" + path.read_text())
    status, report = check(*FEW, "--from", path, "--reference")
    assert (status, report["ok"], len(report["logged"])) == (2, False, 1)
