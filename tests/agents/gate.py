"""Typed agents with a tool, on other people's frameworks, pass the gate and fail it when changed.

`nox -s agents` runs these. They are too slow for CI, so this file's name keeps pytest off it.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from recording.gateway_rig import loopback_server, without_providers
from support import need, run

PROGRAMS = Path(__file__).with_name("programs")
# For each change, the pointer that names it holds one of these.
PLACES = {
    "result": ("/messages/", "/input/", "/contents/"),
    "description": ("/tools/", "/toolConfig/"),
    "output": ("/tools/", "/toolConfig/", "format", "output", "/generationConfig"),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = shutil.copytree(PROGRAMS, tmp_path_factory.mktemp("agents") / "programs")
    subprocess.run([need("npm"), "install", "--silent"], cwd=folder, check=True)
    subprocess.run([need("go"), "build", "-mod=mod", "-o", "agent"], cwd=folder / "go", check=True)
    return folder


@pytest.mark.parametrize(
    "program",
    [*sorted(path.name for path in PROGRAMS.glob("on_*")), "go/agent openai", "go/agent anthropic"],
)
def test_the_gate(built, tmp_path, program):
    name, *arguments = program.split()
    runner = {".py": [sys.executable], ".mjs": ["node"], "": []}[Path(name).suffix]

    def gate(change, *options):
        with loopback_server() as proxy:
            own = {"CHANGE": change, "HOME": str(tmp_path), "https_proxy": proxy.url}
            words = ["record", "--tools", "*", "--", *runner, built / name, *arguments]
            recorded = run(*words, cwd=tmp_path, env=without_providers() | own)
        assert (recorded.returncode, proxy.received) == (0, []), recorded.stderr
        return run("drift", *options, "baseline.jsonl", "calls.jsonl", cwd=tmp_path)

    baselines = []
    for _ in range(2):
        assert gate("", "--update").returncode == 0
        baselines.append((tmp_path / "baseline.jsonl").read_bytes())
    assert baselines[0] == baselines[1]

    for change, places in PLACES.items():
        done = gate(change, "--strict", "--jsonl")
        rows = [json.loads(line) for line in done.stdout.splitlines()]
        pointers = {each["pointer"] for row in rows for each in row.get("differences", ())}
        assert (done.returncode, bool(pointers)) == (1, True), (change, done.stdout)
        assert [each for each in pointers if not any(place in each for place in places)] == []
