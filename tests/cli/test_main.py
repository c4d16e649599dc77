"""What the command line does before any command runs."""

import subprocess
import sys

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
