"""`init` itself. The nox session `starter` builds and checks what it writes."""

import shlex

import pytest
from starters.projects import QUICK_BUILDS, init, succeed
from support import check, run

from samebytes.starters import LANGUAGES
from samebytes.suite.load import load_suite


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_writes_a_project_with_vectors_and_prints_its_commands(tmp_path, language):
    done = run("init", language, "my project", cwd=tmp_path)
    first, *_, last = [shlex.split(line) for line in done.stdout.splitlines()[2:]]
    assert first == ["cd", "my project"]
    assert "check" in last[: last.index("--")]
    assert (tmp_path / "my project" / "README.md").is_file()
    assert run("vendor", "--check", tmp_path / "my project" / "vectors").returncode == 0


@pytest.mark.parametrize("name", ["README.md", "vectors"])
def test_it_writes_nothing_if_a_file_is_in_the_way(tmp_path, name):
    (tmp_path / name).write_text("mine")
    done = run("init", "go", tmp_path)
    assert done.returncode == 2
    assert name in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_the_javascript_starter_confirms_every_vector(tmp_path):
    """It was written from the spec alone, so no expectation rests only on the reference."""
    init("javascript", tmp_path)
    for command in QUICK_BUILDS["javascript"]:
        succeed(command, tmp_path)
    status, report = check("--strict", "--", "node", tmp_path / "adapter.js")
    passed = {result["id"] for result in report["results"] if result["verdict"] == "pass"}
    assert (status, report["conforms"], report["not_offered"]) == (0, True, [])
    assert passed == {v["id"] for vectors in load_suite().vectors.values() for v in vectors}
