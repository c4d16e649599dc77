"""Real SDKs under `record` and `audit`. The nox session `starter` audits every hook's example."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from jsonschema import validate
from starters.projects import QUICK_BUILDS, init, succeed
from support import ROOT, run

SERVICES = Path(__file__).parent / "services"
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("OPENAI_", "ANTHROPIC_"))
} | {"SAMEBYTES_KEY": "a key for the outlines"}


class Language(NamedTuple):
    service: str  # has no hook, and hashes its own objects
    build: list[list[str]]
    command: list[str]
    mistakes: list[list[str]]  # of each call


LANGUAGES = {
    "javascript": Language(
        "own-objects.js",
        QUICK_BUILDS["javascript"],
        ["node", "example/own/own-objects.js"],
        [[], ["/top_p added"], ["/metadata/day changed"], ["/stream removed"]],
    ),
    "go": Language(
        "own_objects.go",
        [["go", "build", "-C", "example", "-o", "../bin/own", "./own"]],
        ["bin/own"],
        [[], ["/temperature removed"], ["/temperature changed"], ["/stream removed"]],
    ),
}


class Project(NamedTuple):
    folder: Path
    language: Language
    example: list[str]

    def samebytes(self, *arguments):
        return run(*arguments, cwd=self.folder, env=ENVIRONMENT)


@pytest.fixture(scope="module", params=LANGUAGES)
def project(request, tmp_path_factory):
    language, folder = LANGUAGES[request.param], tmp_path_factory.mktemp(request.param)
    steps = init(request.param, folder)
    (folder / "example/own").mkdir()
    shutil.copy(SERVICES / language.service, folder / "example/own")
    for command in (*steps["audit_build"], *language.build):
        succeed(command, folder)
    return Project(folder, language, steps["audit"])


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_program_with_no_hook_and_no_key_is_recorded(project, tmp_path):
    done = project.samebytes(
        "record", "--output", tmp_path / "log", "--", *project.language.command
    )
    assert done.returncode == 0, done.stderr
    records = rows((tmp_path / "log").read_text())
    assert len({record["request_fp"] for record in records}) == len(records) == 4
    assert all(record["response_model"] for record in records)


def test_audit_explains_a_service_that_hashes_its_own_objects(project):
    done = project.samebytes("audit", "--jsonl", "--", *project.language.command)
    assert done.returncode == 1, done.stderr
    found = [
        (row["verdict"], [f"{each['pointer']} {each['kind']}" for each in row["differences"] or []])
        for row in rows(done.stdout)
    ]
    assert found == [("mismatch" if each else "match", each) for each in project.language.mistakes]


def test_the_hook_logs_what_the_gateway_records(project, tmp_path):
    assert_hook_and_gateway_agree(project, tmp_path)


def test_the_python_hook_logs_what_the_gateway_records(tmp_path):
    init("python", tmp_path)
    project = Project(tmp_path, None, [sys.executable, "-m", "example.service"])
    assert_hook_and_gateway_agree(project, tmp_path)


def assert_hook_and_gateway_agree(project, tmp_path):
    done = project.samebytes("record", "--output", tmp_path / "log", "--", *project.example)
    assert done.returncode == 0, done.stderr
    logged, recorded = rows(done.stdout), rows((tmp_path / "log").read_text())
    schema = json.loads((ROOT / "spec/schemas/record.schema.json").read_text())
    assert len(logged) >= 2
    for ours, theirs in zip(logged, recorded, strict=True):
        validate(ours, schema)
        del ours["time"], ours["url"]
        assert ours == {name: theirs[name] for name in ours}
        assert all(
            ours[name] for name in ("template_version", "response_model", "usage", "outline")
        )


def test_the_example_will_not_call_the_provider(project):
    done = subprocess.run(project.example, cwd=project.folder, env=ENVIRONMENT, capture_output=True)
    assert done.returncode != 0
    assert b"_BASE_URL is not set" in done.stderr
