import pytest
from support import ROOT, check, failures, mistaken, run


def test_a_mistake_that_only_size_shows_costs_the_claim():
    status, report = check("--op", "fingerprint", *mistaken("fixed-buffer"))
    assert (status, report["conforms"], failures(report)) == (1, False, [])
    wrong = [probe["bytes"] for probe in report["probes"] if probe["verdict"] == "wrong-output"]
    assert 100_000 < report["witnesses"][0]["bytes"] < min(wrong)


def test_no_answer_is_no_failure_and_the_report_says_how_far_it_got():
    done = run("check", "--op", "fingerprint", "--skip", "*-8-mib", *mistaken("refuses-when-large"))
    *_, probes, claim = done.stdout.splitlines()
    assert (done.returncode, claim.startswith("conforms")) == (0, True)
    assert "KiB; no answer at 2.0 MiB (refused)" in probes


def test_a_crash_is_no_refusal():
    done = run("check", "--op", "fingerprint", "--skip", "*-8-mib", *mistaken("dies-when-large"))
    *_, probes, claim = done.stdout.splitlines()
    assert (done.returncode, claim) == (1, "No claim of conformance: a size probe fails.")
    assert probes.endswith("KiB; crash at 2.0 MiB.")


@pytest.mark.parametrize(
    "selection",
    [
        ["--skip", "probes/*"],
        ["--only", "structure"],
        ["--vectors", ROOT / "tests/released/1.0.0/vectors"],
    ],
    ids=["skipped", "part", "suite-1.0"],
)
def test_when_they_do_not_run(selection):
    status, report = check("--op", "fingerprint", *selection, *mistaken("fixed-buffer"))
    assert (status, report["probes"]) == (0, [])


def test_a_probe_can_be_a_known_failure(tmp_path):
    (tmp_path / "known").write_text("probes/request-256-kib")
    only = ["--only", "probes/request-256-kib", "--known-failures", tmp_path / "known"]
    status, report = check(*only, *mistaken("fixed-buffer"))
    assert (status, report["conforms"], report["probes"][0]["known"]) == (0, False, True)
    assert "passes; remove the line" in run("check", *only, *mistaken("none")).stdout
