"""Each of examples/ passes its own workflow, and fails it when a tool's result changes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from recording.gateway_rig import without_providers
from support import ROOT, need


@pytest.mark.parametrize(
    ("example", "before", "after"),
    [
        ("pydantic-ai", '"state": "sent"}', '"state": "sent", "card": 4111}'),
        ("ai-sdk", 'state: "sent" }', 'state: "sent", card: 4111 }'),
    ],
)
def test_the_workflow(tmp_path, example, before, after):
    folder = shutil.copytree(ROOT / "examples" / example, tmp_path / example)
    if (
        folder / "package.json"
    ).exists():  # the Python example's packages are those of this session
        subprocess.run([need("npm"), "install", "--silent"], cwd=folder, check=True)
    steps = yaml.safe_load((folder / "gate.yml").read_text())["jobs"]["requests"]["steps"]
    script = "\n".join(step["run"] for step in steps if step.get("run", "").startswith("samebytes"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def gate():
        environment = without_providers() | {"PATH": path}
        words = [need("bash"), "-ec", script]
        return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)

    done = gate()
    assert done.returncode == 0, done.stdout + done.stderr
    assert "never called: refund." in done.stderr

    [agent] = folder.glob("agent.*")
    agent.write_text(agent.read_text().replace(before, after))
    assert gate().returncode == 1
    report = (folder / "report.md").read_text()
    assert "/messages/2" in report or "/input/3" in report, report
    assert "4111" not in report
