"""What the command line does before any command runs."""

import subprocess
import sys

from support import run

# click's own view of the system alone is changed, since pathlib would not work with it.
AS_ON_WINDOWS = """
import os, types, click.core
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
from samebytes.cli import main
main()
"""


def test_arguments_are_not_expanded_on_windows(tmp_path):
    (tmp_path / "a.json").write_text("{}")
    command = [sys.executable, "-c", AS_ON_WINDOWS, "fingerprint", "*.json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert "cannot read *.json" in done.stderr


def test_help_lists_each_command_under_a_question_with_its_whole_summary():
    _, _, listing = run("--help").stdout.partition("Show this message and exit.\n\n")
    groups = [group.splitlines() for group in listing.split("\n\n")]
    assert all(question.endswith("?") for question, *_ in groups)
    rows = [row for _, *rows in groups for row in rows]
    assert {"check", "cache", "chain"} <= {row.split()[0] for row in rows}
    assert [row for row in rows if row.endswith("...")] == []


def test_a_typo_is_told_the_command_that_it_meant():
    assert "Did you mean 'drift'?" in run("dirft").stderr
    assert "Did you mean" not in run("zzz").stderr
