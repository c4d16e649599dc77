"""`outline` through the protocol."""

import json

from support import ROOT, check, failures, mistaken, run, unruly

from samebytes.suite.schemas import schema_violation

WRONG = ["--op", "outline", *unruly("keeps-no-model")]


def test_an_adapter_that_offers_it_is_held_to_its_vectors():
    status, report = check("--accept", "keeps-point-zero", *WRONG)
    assert (status, report["conforms"], schema_violation(report, "report")) == (1, False, None)
    assert failures(report)[0]["input"].endswith(' with the key "a key for the vectors"')
    assert list(json.loads(report["witnesses"][0]["input"])) == ["model"]


def test_an_adapter_that_does_not_offer_it_keeps_its_claim():
    status, report = check("--skip", "probes", *mistaken("none"))
    assert (status, report["conforms"], "outline" in report["not_offered"]) == (0, True, True)


def test_a_suite_from_before_it_still_gives_the_claim():
    status, report = check("--vectors", ROOT / "tests/released/1.0.0/vectors", "--reference")
    assert (status, report["conforms"], "outline" in report["ops"]) == (0, True, False)


def test_fuzz_finds_a_wrong_outline_and_gives_a_vector(tmp_path):
    found = json.loads(run("fuzz", "--json", "--seed", 1, "--count", 3, *WRONG).stdout)
    assert schema_violation(found, "fuzz") is None
    vectors = [finding["vector"] for finding in found["findings"]]
    group = {"format": 1, "kind": "outline", "description": "", "vectors": vectors}
    (tmp_path / "outline.json").write_text(json.dumps(group))
    statuses = [check("--vectors", tmp_path, *target)[0] for target in (["--reference"], WRONG)]
    assert statuses == [0, 1]
