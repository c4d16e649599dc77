"""Exit 0 means that something was checked, and no run harms or shows what is the user's."""

import json
import os
import shutil
import sys

import pytest
from support import ROOT, check, mistaken, need, run, unruly

from samebytes import fingerprint_json
from samebytes.validator.adapter import answer_to

MISSING = ["--raw", "canonicalize", "--", sys.executable, "missing.py"]
LONE, FLOAT = "refusals/lone-high-surrogate", "numbers/whole-float"
TOKEN = "s3cret-t0ken-of-some-length"


def test_refusals_count_only_from_a_target_that_answers_valid_input():
    status, report = check("--only", LONE, *MISSING)
    assert (status, report["ok"]) == (1, False)
    assert "missing.py" in report["problems"][0]
    assert check("--only", "refusals", "--reference")[0] == 0


def test_stored_refusals_need_a_valid_answer_beside_them():
    def status(*selection):
        answers = run("adapter", stdin=run("requests", *selection).stdout).stdout
        return check("--only", LONE, "--answers", "-", stdin=answers)[0]

    assert (status("--only", LONE), status("--only", LONE, "--only", "array-order")) == (1, 0)


def test_known_failures_cannot_excuse_a_target_that_never_starts(tmp_path):
    (tmp_path / "known").write_text(FLOAT)
    assert check("--only", FLOAT, "--known-failures", tmp_path / "known", *MISSING)[0] == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["--only", "parsing", *unruly("error", "parsing/")],
        ["--only", "probes/request-256-kib", *mistaken("refuses-all")],
    ],
    ids=["should", "probe"],
)
def test_a_run_with_no_right_answer_fails(arguments):
    status, report = check(*arguments)
    assert (status, report["problems"]) == (1, ["Nothing passed, so the run shows nothing."])


@pytest.mark.parametrize("raw", [[], ["--raw", "fingerprint"]])
@pytest.mark.parametrize(("too_large", "expected"), [(413, 0), (500, 1)])
def test_a_stated_size_limit_is_a_refusal(serve, raw, too_large, expected):
    def respond(handler, body):
        if len(body) > 200_000:
            return handler.reply(too_large)
        return handler.reply(200, fingerprint_json(body).encode() if raw else answer_to(body))

    only = ["--only", FLOAT, "--only", "probes/request-256-kib", "--op", "fingerprint"]
    assert check(*only, *raw, "--url", serve(respond))[0] == expected


@pytest.mark.parametrize(
    "arguments",
    [
        ["fuzz", "--reference", "--seconds", 1e-9],
        ["fuzz", "--reference", "--ignore", "/*"],
        ["check", "--reference", "--ignore", "/*"],
        ["check", "--within", "chat", "--ignore", "/tools", *MISSING],
    ],
)
def test_a_run_that_would_judge_nothing_is_status_2(arguments):
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "nothing" in done.stderr


def test_a_run_that_cannot_be_done_leaves_no_earlier_report(tmp_path):
    reports = [f"--report={tmp_path}/report.{suffix}" for suffix in ("json", "xml", "md")]
    assert run("check", *reports, "--only", FLOAT, "--reference").returncode == 0
    assert run("check", *reports, "--", "no-such-program").returncode == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments",
    [
        ["--answers", "manifest.json"],
        ["--known-failures", "manifest.json", "--reference"],
        ["--envelope", "manifest.json", *MISSING],
        ["--within", "manifest.json", *MISSING],
        ["--vectors", ".", "--reference"],
        [*MISSING, "manifest.json"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_report_never_replaces_an_input(tmp_path, arguments):
    original = ROOT / "vectors" / "manifest.json"
    copy = tmp_path / "manifest.json"
    shutil.copy(original, copy)
    done = run("check", "--report", copy, *arguments, cwd=tmp_path)
    assert (done.returncode, "is also an input" in done.stderr) == (2, True)
    assert copy.read_bytes() == original.read_bytes()


@pytest.mark.parametrize("command", [["check", "--only", FLOAT], ["fuzz", "--count", 1]])
def test_a_report_holds_no_secret_of_the_command_line(command):
    script = ["sh", "-c", 'echo "$TOKEN $2" >&2; exit 1', "sh", "--api-key", TOKEN[::-1]]
    need("env")
    done = run(*command, "--json", "--raw", "canonicalize", "--", "env", f"TOKEN={TOKEN}", *script)
    assert json.loads(done.stdout)["implementation"] == {"name": "sh"}
    assert "[hidden] [hidden]" in done.stdout
    assert TOKEN not in done.stdout and TOKEN[::-1] not in done.stdout


def test_a_report_holds_no_token_of_the_path(serve):
    url = serve(lambda handler, _: handler.reply(400, handler.path.encode()))
    _, report = check("--only", FLOAT, "--raw", "fingerprint", "--url", f"{url}/{TOKEN}/v1")
    assert report["implementation"]["name"] == f"{url}/[hidden]/v1"
    assert TOKEN not in json.dumps(report)


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_write_that_fails_leaves_the_file_whole(tmp_path):
    import resource

    report = tmp_path / "report.json"
    report.write_text("earlier")
    done = run(
        *["check", "--only", "numbers", "--reference", "--report", report],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (done.returncode, report.read_text()) == (2, "earlier")
