import json
import re
import sys

import pytest
from support import check, run, unruly

from samebytes.faults.entries.recipes import RECIPES


def fuzz(*arguments, **options):
    done = run("fuzz", "--json", "--seed", 1, *arguments, **options)
    return done.returncode, json.loads(done.stdout)


@pytest.fixture(scope="module")
def recipe_run():
    return fuzz("--count", 700, *unruly("recipe"))


def test_the_reference_agrees_with_itself_and_leaves_nothing_behind(tmp_path):
    status, found = fuzz("--reference", "--strict", "--count", 300, cwd=tmp_path)
    assert (status, found["findings"], found["tried"]) == (0, [], 300)
    assert not list(tmp_path.iterdir())


def test_each_distinct_disagreement_is_shrunk_and_named(recipe_run):
    status, found = recipe_run
    assert status == 1
    assert {"sorts-by-code-point", "keeps-point-zero", "pads-exponent"} <= set(found["faults"])
    assert all(finding["faults"] and finding["level"] == "must" for finding in found["findings"])
    assert len({tuple(finding["faults"]) for finding in found["findings"]}) == len(
        found["findings"]
    )
    assert max(len(finding["vector"]["input"]["json"]) for finding in found["findings"]) < 80


def test_a_seed_repeats_a_run(recipe_run):
    assert fuzz("--count", 700, *unruly("recipe")) == recipe_run


def test_findings_are_ready_vectors(recipe_run, tmp_path):
    vectors = [finding["vector"] for finding in recipe_run[1]["findings"]]
    group = {"format": 1, "kind": "json", "description": "", "vectors": vectors}
    (tmp_path / "fuzz.json").write_text(json.dumps(group))
    status, report = check("--vectors", tmp_path, "--reference")
    assert (status, report["conforms"]) == (0, False)
    _, report = check("--vectors", tmp_path, *unruly("recipe"))
    assert "pass" not in {result["verdict"] for result in report["results"]}


def test_accepted_faults_are_excused_and_no_others():
    accepted = [f"--accept={name}" for name in RECIPES[3].faults]
    status, found = fuzz("--count", 700, *accepted, *unruly("recipe"))
    assert (status, found["excused"] > 0) == (0, True)
    accepted.remove("--accept=keeps-point-zero")
    status, found = fuzz("--count", 700, *accepted, *unruly("recipe"))
    assert (status, "keeps-point-zero" in found["faults"]) == (1, True)


def test_numbers_are_narrowed_to_one():
    assert fuzz("--reference", "--numbers", 2500)[1]["tried"] == 2500
    status, found = fuzz("--numbers", 5000, *unruly("recipe"))
    assert status == 1
    assert "keeps-point-zero" in found["faults"]
    assert {type(json.loads(finding["input"])) for finding in found["findings"]} <= {int, float}


def test_a_fault_that_is_not_in_the_catalogue_gets_a_witness():
    program = """import sys, samebytes
sys.stdout.buffer.write(samebytes.canonicalize_json(sys.stdin.buffer.read()).replace(b'7', b'8'))"""
    command = ["--raw", "canonicalize", "--", sys.executable, "-c", program]
    done = run("fuzz", "--seed", 1, "--numbers", 20, *command)
    assert done.returncode == 1
    assert re.search(r"It wrote +\S*8\S*\nfor +\S*7", done.stdout)
    assert '  vector    {"id": "fuzz/' in done.stdout


def test_a_target_that_keeps_dying_ends_the_run():
    status, found = fuzz("--seconds", 100, *unruly("crash", "-"))
    assert (status, [finding["verdict"] for finding in found["findings"]]) == (1, ["crash"])
    assert "Gave up" in found["problems"][0]
