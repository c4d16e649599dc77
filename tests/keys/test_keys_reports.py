"""A report of `keys` never costs the user a log."""

import sys

from samples import chat, lines
from support import run

ECHO = "import sys; sys.stdout.buffer.writelines(sys.stdin.buffer)"


def test_a_report_is_not_written_over_a_file_in_a_folder_of_logs(tmp_path):
    log, text = tmp_path / "calls.json", lines([chat()])
    log.write_text(text)
    done = run("keys", "--from", tmp_path, "--report", log, "--", sys.executable, "-c", ECHO)
    assert (done.returncode, "is also an input" in done.stderr) == (2, True)
    assert log.read_text() == text
