"""What tests of any part may need."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SAMEBYTES = [sys.executable, "-m", "samebytes"]


def run(*arguments, stdin=b"", **options):
    """Run the real command. Its output comes back as text, with line ends untouched."""
    done = subprocess.run(
        [*SAMEBYTES, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        timeout=180,
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback (most recent call last)" not in done.stderr, done.stderr
    return done


def need(program):
    """The program's path. Without it the test skips, or fails when CI is set."""
    path = shutil.which(program)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def blocks(page, language):
    """The page's fenced blocks in that language."""
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def unruly(*how):
    """The target arguments for tests/unruly_adapter.py."""
    return ["--", sys.executable, ROOT / "tests" / "unruly_adapter.py", *how]


def mistaken(mistake):
    """The target arguments for tests/validator/mistaken_adapter.py."""
    return ["--", sys.executable, ROOT / "tests" / "validator" / "mistaken_adapter.py", mistake]


def check(*arguments, **options):
    """The exit status and the JSON report of `samebytes check`."""
    done = run("check", "--json", *arguments, **options)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def failures(report):
    return [result for result in report["results"] if result["verdict"] != "pass"]
