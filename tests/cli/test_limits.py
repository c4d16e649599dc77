import gzip
import os
import subprocess
import sys

import pytest
from support import SAMEBYTES, run

resource = pytest.importorskip("resource")

HOSTILE = {
    "brackets": (b"[" * 10**6, "too-deep"),
    "digits": (b'{"n":' + b"9" * 10**6 + b"}", "non-finite-number"),
    "exponent": (b'{"n":1e999999999999}', "non-finite-number"),
    "empty": (b"", "empty"),
    "utf-16": ('{"a":1}'.encode("utf-16"), "save it as UTF-8"),
    "utf-16-unmarked": ('{"a":1}'.encode("utf-16-le"), "save it as UTF-8"),
}
READERS = [["canonicalize"], ["fingerprint"], ["fingerprint", "--lines"], ["chain"], ["matrix"]]


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def refusal(*arguments):
    done = run(*arguments, preexec_fn=capped if sys.platform == "linux" else None)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert len(done.stderr) < 400
    return done.stderr


@pytest.mark.parametrize("command", READERS, ids=" ".join)
def test_hostile_files_get_one_clear_line(tmp_path, command):
    path = tmp_path / "input"
    for data, message in [*HOSTILE.values(), (gzip.compress(b"{}"), "gzipped")]:
        path.write_bytes(data)
        assert message in refusal(*command, path)
    path.write_bytes(b"[1]")
    os.truncate(path, 2**28 + 1)
    assert "256 MiB" in refusal(*command, path)
    assert "is a folder" in refusal(*command, tmp_path)


@pytest.mark.parametrize("option", [["--answers"], ["--reference", "--known-failures"]], ids=str)
def test_check_says_when_it_is_given_some_other_file(tmp_path, option):
    path = tmp_path / "input"
    for data, message in [
        (gzip.compress(b"{}"), "gzipped"),
        (HOSTILE["brackets"][0], "input:1: "),
        (HOSTILE["digits"][0], "input:1: "),
        HOSTILE["utf-16"],
    ]:
        path.write_bytes(data)
        assert message in refusal("check", *option, path)


@pytest.mark.parametrize("command", ["canonicalize", "fingerprint"])
@pytest.mark.parametrize("text", ['{"a":1}\r\n{"a":2}\r\n', "1\n2\n"])
def test_json_lines_as_one_text_names_the_flag(tmp_path, command, text):
    (tmp_path / "input").write_text(text)
    assert "--lines" in refusal(command, tmp_path / "input")


@pytest.mark.parametrize(
    "arguments", [["requests"], ["canonicalize"], ["fingerprint"], ["check", "--reference"], ["-h"]]
)
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*SAMEBYTES, *arguments], input=b"1", stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.parametrize(
    "locale",
    [
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        {"PYTHONIOENCODING": "cp1252"},
    ],
)
def test_output_is_the_same_bytes_in_any_locale(tmp_path, locale):
    (tmp_path / "\xe9").write_bytes('{"fragments":[{"source":"\u4e2d","content":""}]}'.encode())
    for arguments in (["canonicalize", "\xe9"], ["chain", "\xe9"], ["fingerprint", "\xe9", "\xe9"]):
        usual = run(*arguments, cwd=tmp_path).stdout
        assert not usual.isascii()
        assert run(*arguments, cwd=tmp_path, env=os.environ | locale).stdout == usual


def loaded_by(program, stdin=b""):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    done = subprocess.run(
        [sys.executable, "-c", f"{report}\n{program}"], input=stdin, capture_output=True
    )
    assert done.returncode == 0
    return set(done.stderr.decode().split())


def test_only_what_is_used_is_loaded():
    heavy = {"jsonschema", "hypothesis", "httpx2", "jinja2", "rich"}
    parts = {f"samebytes.{name}" for name in ("cli", "suite", "faults", "validator", "recording")}
    assert not loaded_by("import samebytes") & {*heavy, *parts, "click", "msgspec"}
    command = "sys.argv = ['', 'fingerprint']; from samebytes.cli import main; main()"
    assert not loaded_by(command, stdin=b"{}") & heavy


@pytest.mark.parametrize(
    ("shell", "status", "message"),
    [
        ("fingerprint <&-", 2, "standard input is closed"),
        ("cache - <&-", 2, "standard input is closed"),
        ("fingerprint >&-", 2, "standard output is closed"),
        ("fingerprint >/dev/full", 2, "No space left"),
        ("--help >/dev/full", 2, "No space left"),
        ("fingerprint missing 2>&-", 2, ""),
        ("fingerprint missing 2>/dev/full", 2, ""),
        ("fingerprint --no-such-option 2>/dev/full", 2, ""),
        ("check --reference --only numbers >/dev/null 2>&-", 0, ""),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_closed_or_full_stream(shell, status, message):
    command = ["sh", "-c", f'"$@" {shell}', "sh", *SAMEBYTES]
    done = subprocess.run(command, input="1", capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", bool(message))
    assert message in done.stderr
