"""What users stored with a release must open, whole, in every later one."""

import json

import pytest
from support import ROOT, check, failures, run, unruly

from samebytes.suite.schemas import schema_violation


@pytest.fixture(params=sorted(ROOT.glob("tests/released/*")), ids=lambda folder: folder.name)
def release(request):
    return request.param


def verdicts(*arguments):
    return [json.loads(row)["verdict"] for row in run(*arguments, "--jsonl").stdout.splitlines()]


def test_records(release):
    first, reordered, edited = logs = [
        release / f"{name}.jsonl" for name in ("with-bodies", "reordered", "edited")
    ]
    for line in "".join(log.read_text() for log in logs).splitlines():
        assert schema_violation(json.loads(line), "record") is None
    calls = len(first.read_text().splitlines())  # one for each API
    assert verdicts("verify", first) == ["match"] * calls
    assert verdicts("drift", first, reordered) == ["key-order"] * calls
    assert verdicts("drift", first, edited) == ["request-changed"] * calls
    assert verdicts("cache", edited, reordered) == ["first"] * calls + ["broke"] * calls


@pytest.mark.parametrize(
    "baseline",
    sorted(ROOT.glob("tests/released/*/baseline.jsonl")),
    ids=lambda path: path.parent.name,
)
def test_a_baseline_and_a_call_with_no_fingerprint(baseline):
    assert set(
        verdicts("drift", "--strict", baseline, baseline.with_name("with-bodies.jsonl"))
    ) == {"same-request"}
    assert verdicts("cache", baseline.with_name("refused.jsonl")) == ["unknown"]


@pytest.mark.parametrize(
    "old", sorted(ROOT.glob("tests/released/*/outlines.jsonl")), ids=lambda path: path.parent.name
)
def test_outlines_and_a_baseline_with_a_mask(old, monkeypatch):
    new, bodies = old.with_name("outlines-edited.jsonl"), old.with_name("with-bodies.jsonl")
    assert verdicts("drift", old, new) == ["request-changed"] * 5
    assert verdicts("cache", old, new) == ["first"] * 5 + ["broke"] * 5
    kind = bodies.read_text().replace("Be brief", "Be kind")
    assert run("drift", "--strict", old.with_name("masked.jsonl"), "-", stdin=kind).returncode == 0
    monkeypatch.setenv("SAMEBYTES_KEY", "a key")
    assert verdicts("drift", old, bodies) == ["same-request"] * 5


def test_a_report(release):
    [row] = json.loads(run("matrix", "--json", release / "report.json").stdout)["rows"]
    assert "keeps-point-zero" in [cause["name"] for cause in row["causes"]]
    assert "FAIL refusals/nan" in run("matrix", "--format", "html", release / "report.json").stdout


def test_a_known_failures_file(release):
    excuses = ["--known-failures", release / "known-failures.txt", "--vectors", release / "vectors"]
    status, report = check("--only", "numbers/whole-*", *excuses, *unruly("recipe"))
    listed = (release / "known-failures.txt").read_text().count("numbers/")
    assert (status, len(failures(report))) == (0, listed)


def test_a_vendored_copy(release):
    state = json.loads(run("vendor", "--check", "--json", release / "vectors").stdout)
    assert state["status"] in ("current", "outdated"), "a released suite changed under its version"
    status, report = check("--strict", "--reference", "--vectors", release / "vectors")
    assert (status, report["conforms"], report["suite"]["version"]) == (0, True, release.name)


def test_stored_answers(release):
    answers = (release / "answers.jsonl").read_text().splitlines()
    _, report = check("--answers", release / "answers.jsonl", "--vectors", release / "vectors")
    assert len(report["results"]) - len(failures(report)) == len(answers) - 1


def test_a_chain(release):
    prompt = '{"fragments":[{"source":"Prompt","content":"Be brief."}],"tool_serial":"[]"}'
    done = run("chain", "-", "--json", "--previous", release / "chain.json", stdin=prompt)
    assert json.loads(done.stdout) == json.loads((release / "chain.json").read_bytes())
