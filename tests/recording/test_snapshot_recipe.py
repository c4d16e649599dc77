"""The manual's snapshot test, run as written."""

import re
import shlex
import sys

from samples import command, places
from support import blocks, run

STEPS = [
    step.partition("\n")[::2]
    for block in blocks("docs/reference/logs.md", "console")
    for step in re.split(r"(?m)^\$ ", block)[1:]
]


def perform(line, folder):
    program, *arguments = (sys.executable if w == "python" else w for w in shlex.split(line))
    if program == "rm":
        (folder / arguments[-1]).unlink()
        return 0, ""
    done = run(*arguments, cwd=folder)
    return done.returncode, done.stdout + done.stderr


def test_the_baseline_holds_until_a_request_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [script] = blocks("docs/reference/logs.md", "python")
    app, baseline = tmp_path / "app.py", tmp_path / "baseline.jsonl"
    app.write_text(script)
    for line, shown in STEPS:
        assert perform(line, tmp_path) == (0, shown)

    _, update, remove, record, check = (line for line, _ in STEPS)
    committed = baseline.read_text()
    assert command(*shlex.split(update)[1:]).status == 0
    assert baseline.read_text() == committed
    assert "briefly" not in committed

    app.write_text(script.replace("Answer briefly.", "Answer in full."))
    assert [perform(line, tmp_path)[0] for line in (remove, record)] == [0, 0]
    done = command(*shlex.split(check)[1:], "--jsonl")
    assert (list(map(places, done.rows)), done.status) == ([["/messages/0 changed"]] * 3, 1)
    assert [command(*shlex.split(line)[1:]).status for line in (update, check)] == [0, 0]
