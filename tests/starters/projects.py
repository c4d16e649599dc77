"""A starter's project, and the commands that build and test it."""

import os
import subprocess
import sys
import tomllib

from support import ROOT, need, run

STARTERS = "src/samebytes/starters"
# Quicker than the starters' own builds, which install their linters too.
QUICK_BUILDS = {
    "csharp": [["dotnet", "build", "Tests", "--disable-build-servers", "-p:RunAnalyzers=false"]],
    "javascript": [["npm", "pkg", "delete", "devDependencies"], ["npm", "install", "--no-audit"]],
}


def steps_of(language):
    steps = tomllib.loads((ROOT / STARTERS / f"{language}.toml").read_text(encoding="utf-8"))
    for program in steps["needs"]:
        need(program)
    return steps


def init(language, folder):
    steps = steps_of(language)
    assert run("init", language, folder).returncode == 0
    return steps


def succeed(command, folder, **variables):
    """Run it there, and give its output. The Python that runs these tests stands in for a venv."""
    program, *arguments = command
    if str(program).startswith(".venv/bin/"):
        tool = program.removeprefix(".venv/bin/")
        command = [sys.executable, *([] if tool == "python" else ["-m", tool]), *arguments]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout
