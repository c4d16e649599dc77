"""Commands that samebytes starts: their arguments, and the jobs that they leave running."""

import json
import os
import shlex
import subprocess
import sys

import pytest
from support import need, run

from samebytes.system import processes
from samebytes.system.problem import Problem

CALL = """import os, sys, urllib.request
body = ('{"model": "%s", "messages": []}' % sys.argv[1]).encode()
url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
urllib.request.urlopen(request).read()
"""
posix_only = pytest.mark.skipif(
    os.name != "posix", reason="Windows keeps no list of a job's children"
)


def recorded(folder, script):
    call = shlex.join([sys.executable, "-c", CALL])
    done = run("record", "--", need("sh"), "-c", script.replace("CALL", call), cwd=folder)
    lines = (folder / "calls.jsonl").read_text().splitlines()
    return done, [json.loads(line)["requested_model"] for line in lines]


@posix_only
def test_a_background_job_is_waited_for(tmp_path):
    done, models = recorded(tmp_path, "CALL early; (sleep 1.5; CALL late) &")
    assert (done.returncode, models) == (0, ["early", "late"])


@posix_only
def test_a_background_job_that_is_ended_fails_the_run(tmp_path):
    done, models = recorded(tmp_path, "CALL early; (sleep 999; CALL late) &")
    assert (done.returncode, models) == (2, ["early"])
    assert "background job was still running" in done.stderr


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("--count", "--count"),
        ("", '""'),
        ("a&b", '"a&b"'),
        ('"&b', '"""&b"'),
        ("%PATH%", '"%%cd:~,%PATH%%cd:~,%"'),
        ("C:\\a\\", '"C:\\a\\\\"'),
    ],
)
def test_a_batch_files_argument_is_quoted_for_cmd(word, quoted):
    assert processes.batch_command_line(["npx.cmd", word]).endswith(f' /c "npx.cmd {quoted}"')


def test_a_line_end_cannot_reach_a_batch_file():
    with pytest.raises(Problem, match="line end"):
        processes.batch_command_line(["npx.cmd", "a\nb"])


@pytest.mark.skipif(os.name != "nt", reason="needs cmd.exe")
def test_arguments_pass_through_a_batch_file_as_text(tmp_path):
    shim = tmp_path / "shim.cmd"
    shim.write_text(
        f'@"{sys.executable}" -c "import sys, json; print(json.dumps(sys.argv[1:]))" %*'
    )
    words = ["a&b", '"&b', "%PATH%", "a b\\", "^", ""]
    process = processes.start([str(shim), *words], stdout=subprocess.PIPE)
    assert json.loads(process.communicate()[0]) == words
