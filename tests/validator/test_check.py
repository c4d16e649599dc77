import json
import sys

import pytest
from support import ROOT, check, failures, need, run, unruly

import samebytes
from samebytes.suite.schemas import schema_violation

OPS = ["canonicalize", "fingerprint", "chain", "invalidation", "divergence", "outline"]
FLOAT = "numbers/whole-float"


def test_the_reference_conforms():
    manifest = json.loads((ROOT / "vectors" / "manifest.json").read_bytes())
    claim = f"conforms to samebytes {manifest['version']} ({samebytes.fingerprint(manifest)})"
    done = run("check", "--strict", "--reference")
    assert done.returncode == 0
    assert done.stdout.endswith(f"{claim} for {', '.join(OPS)}\n")


def test_a_run_that_leaves_out_must_vectors_passes_without_the_claim():
    status, report = check("--reference", "--only", "numbers/*", "--skip", FLOAT)
    ids = {result["id"] for result in report["results"]}
    assert (status, report["conforms"]) == (0, False)
    assert report["skipped"] > 0
    assert FLOAT not in ids
    assert {name.split("/")[0] for name in ids} == {"numbers"}


def test_conformance_is_for_the_chosen_operations_and_needs_no_should_vector():
    status, report = check("--reference", "--op", "fingerprint", "--skip", "parsing")
    assert (status, report["conforms"], report["ops"]) == (0, True, ["fingerprint"])


def test_should_vectors_count_only_when_strict():
    target = ["--op", "fingerprint", "--skip", "probes", *unruly("error", "parsing/")]
    status, report = check(*target)
    assert (status, report["conforms"]) == (0, True)
    status, report = check("--strict", *target)
    assert (status, report["conforms"]) == (1, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name one target"),
        (["--reference", "--", "cat"], "Name one target"),
        (["--reference", "--raw", "fingerprint"], "--raw goes with"),
        (["--reference", "--header", "A: b"], "--header goes with"),
        (["--reference", "--jobs", 2], "--jobs goes with"),
        (["--reference", "--within", "chat"], "go with --raw"),
        (["--within", "cht", "--raw", "fingerprint", "--", "cat"], "takes chat, responses"),
        (["--raw", "canonicalize", "--digest", "hex", "--", "cat"], "--digest goes with"),
        (["--lines", "--", "cat"], "--lines goes with"),
        (["--reference", "--answer-header", "A"], "--answer-header goes with"),
        (["--reference", "--ignore", "user"], "slash before each name: /user"),
        (["--reference", "--timeout", "nan"], "seconds"),
        (["--reference", "--only", "nothing/*"], "no vector"),
        (["--reference", "--report", "report.txt"], ".json, .xml, .md"),
        (["--reference", "--vectors", "nowhere"], "not a folder"),
        (["--op", "chain", *unruly("recipe")], "chain is not offered"),
    ],
)
def test_a_job_that_cannot_be_done(arguments, message):
    done = run("check", *arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_jq_fails_and_is_told_why():
    only = ["--only", "key-order/astral-before-high-bmp", "--only", "structure"]
    done = run("check", *only, "--raw", "canonicalize", "--", need("jq"), "-cS", ".")
    assert done.returncode == 1
    assert (
        '  input     {"\\uff5e":1,"\\ud83e\\udd8a":2}\n'
        '  expected  {"\U0001f98a":2,"\uff5e":1}\n'
        '  got       {"\uff5e":1,"\U0001f98a":2}\n'
        "              ^ first difference, at byte 2\n"
        "  cause     sorts-by-code-point\n"
        "  tests     KEY-1 Names are sorted by UTF-16 code unit\n"
    ) in done.stdout
    assert "U+1F98A starts with unit D83E" in done.stdout


@pytest.mark.parametrize(
    ("program", "vector", "verdict"),
    [
        ("out(b'{}\\r\\n')", "structure/empty-object", "pass"),
        ("out(b'{}\\n\\n')", "structure/empty-object", "wrong-output"),
        ("exit(1)", "structure/empty-object", "refused-valid"),
        ("exit(125)", "refusals/lone-high-surrogate", "pass"),
        ("exit(126)", "refusals/lone-high-surrogate", "crash"),
        ("exit(0)", "refusals/lone-high-surrogate", "accepted-invalid"),
        ("import time; time.sleep(60)", "structure/input-past-64-kib", "timeout"),
        ("while True: out(b'x' * 99999)", "structure/empty-object", "error"),
    ],
)
def test_a_raw_command(program, vector, verdict):
    command = [sys.executable, "-c", f"import sys; out = sys.stdout.buffer.write\n{program}"]
    _, report = check("--only", vector, "--timeout", 2, "--raw", "canonicalize", "--", *command)
    assert [result["verdict"] for result in report["results"]] == [verdict]


def test_hundreds_of_failures_fit_a_screen():
    done = run("check", "--skip", "probes", *unruly("not-base64", "/"))
    assert done.returncode == 1
    assert len(done.stdout.splitlines()) <= 50
    assert "must be padded base64" in done.stdout


@pytest.mark.parametrize(
    ("text", "status", "problem"),
    [
        (f"{FLOAT}\n", 0, None),
        (f"\ufeff# why\r\n\r\n{FLOAT}  fingerprint # floats\r\n", 0, None),
        (f"{FLOAT} canonicalize", 1, None),
        (f"{FLOAT}\nstructure/empty-object", 1, "known:2: structure/empty-object passes"),
        (f"{FLOAT}\nnumbers/none", 1, "known:2: numbers/none names no vector"),
        (f"{FLOAT}\n{FLOAT} chain", 1, "names no vector"),
        (f"{FLOAT}\nstructure/null-member", 0, None),  # not selected, so not judged
    ],
)
def test_known_failures(tmp_path, text, status, problem):
    (tmp_path / "known").write_bytes(text.encode())
    only = ["--only", FLOAT, "--only", "structure/empty-object"]
    got, report = check(*only, "--known-failures", "known", *unruly("recipe"), cwd=tmp_path)
    assert got == status
    assert [problem in line for line in report["problems"]] == [True] * bool(problem)


def test_a_known_failure_passes_the_run_but_does_not_conform(tmp_path):
    (tmp_path / "known").write_text("strings/html-characters")
    target = ["--skip", "probes", *unruly("error", "strings/html-characters")]
    status, report = check("--known-failures", tmp_path / "known", *target)
    assert (status, report["conforms"]) == (0, False)
    assert [failure["known"] for failure in failures(report)] == [True, True]


@pytest.fixture(scope="module")
def exchange():
    requests = run("requests", "--only", "structure", "--only", "chain").stdout
    return requests.splitlines(), run("adapter", stdin=requests).stdout.splitlines()


def judged(answers):
    return check("--only", "structure", "--only", "chain", "--answers", "-", stdin=answers)


def test_requests_and_answers_fit_their_schemas(exchange):
    requests, answers = exchange
    assert json.loads(requests[0])["op"] == "hello"
    assert all(line.isascii() for line in requests)
    for name, lines in (("request", requests), ("answer", answers)):
        assert not any(schema_violation(json.loads(line), name) for line in lines)


def test_stored_answers_may_be_in_any_order_and_saved_on_windows(exchange):
    assert judged("\ufeff\r\n" + "\r\n\r\n".join(reversed(exchange[1])))[0] == 0


def test_a_missing_or_repeated_answer_is_an_error(exchange):
    hello, *_, last = answers = exchange[1]
    status, report = judged("\n".join([hello, *answers[4:], last]))
    assert status == 1
    assert [failure["verdict"] for failure in failures(report)] == ["error"] * 4


def test_a_stray_line_among_answers_is_placed(exchange):
    status, report = judged("\n".join(["starting up", *exchange[1]]))
    assert (status, failures(report)) == (1, [])
    assert report["problems"][0].startswith("standard input:1: ")


def test_answers_need_a_hello(exchange):
    done = run("check", "--answers", "-", stdin="\n".join(exchange[1][1:]))
    assert done.returncode == 2
    assert "hello" in done.stderr


@pytest.mark.parametrize("command", [["check", "--reference"], ["requests"]])
def test_a_mistyped_only_is_refused_beside_a_good_one(command):
    done = run(*command, "--only", "numbers", "--only", "strngs")
    assert (done.returncode, done.stdout) == (2, "")
    assert "--only strngs matches no vector" in done.stderr


@pytest.mark.parametrize("command", [["check", "--reference"], ["requests"]])
def test_a_skip_that_matches_nothing_gets_a_warning(command):
    done = run(*command, "--only", FLOAT, "--skip", "strngs", "--skip", "probes/*")
    warning = "samebytes: --skip strngs matches no vector and no group\n"
    assert (done.returncode, done.stderr) == (0, warning)


@pytest.mark.parametrize("command", ["check", "fuzz"])
def test_forgotten_dashes_get_a_hint(command):
    done = run(command, "--raw", "canonicalize", "jq", "-cS", ".")
    assert (done.returncode, "put -- before" in done.stderr) == (2, True)


def test_jobs_change_nothing_but_the_time():
    target = ["--only", "key-order/a*", "--raw", "canonicalize", "--", need("jq"), "-cS", "."]
    assert check("--jobs", 3, *target) == check(*target)


def test_jobs_run_at_once(tmp_path):
    """Each copy waits until it sees the other."""
    script = 'touch "$$"; until [ "$(ls | wc -l)" -ge 2 ]; do sleep 0.05; done; cat'
    only = ["--only", "structure/empty-object", "--only", "structure/null-member"]
    target = ["--raw", "canonicalize", "--", need("sh"), "-c", script]
    done = run("check", "--jobs", 2, *only, *target, cwd=tmp_path)
    assert done.returncode == 0
    assert "Refusals were judged by exit status" in done.stdout


def test_a_folder_with_no_vectors_is_named(tmp_path):
    done = run("check", "--reference", "--vectors", tmp_path)
    assert done.returncode == 2
    assert "has no vectors" in done.stderr


def test_a_cause_that_ordinary_requests_meet_stands_above_a_commoner_one():
    only = ["--only", FLOAT, "--only", "key-order/*astral*"]
    _, report = check(*only, *unruly("recipe"))
    blamed = [name for failure in failures(report) for name in failure["faults"]]
    assert blamed.count("sorts-by-code-point") > blamed.count("keeps-point-zero")
    causes = run("check", *only, *unruly("recipe")).stdout.partition("Causes")[2]
    assert causes.index("keeps-point-zero") < causes.index("sorts-by-code-point")


def test_a_wrong_spelling_is_told_at_once(tmp_path):
    script = 'echo >> asked; "$0" -m samebytes fingerprint - | cut -c 8-71'
    target = ["--raw", "fingerprint", "--", need("sh"), "-c", script, sys.executable]
    done = run("check", *target, cwd=tmp_path)
    assert (done.returncode, "use --digest hex." in done.stdout.splitlines()[2]) == (1, True)
    assert len((tmp_path / "asked").read_text()) < 30
