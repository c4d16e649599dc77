"""Native code on the fast path never takes the process down. Each case is a real process."""

import hashlib
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS and /proc")

LIMIT = "import resource; resource.setrlimit(resource.RLIMIT_AS, ({0} * 2**20,) * 2)"
GIB_LIMIT = LIMIT.format(1024)
COMMAND = "from samebytes.cli import main; main()"
# Gives a call more and more room, until it has enough.
SQUEEZE = """
import json, resource, samebytes
given = {given}
samebytes.fingerprint(1)
for room in range(0, 2**30, 2**19):
    with open("/proc/self/statm") as pages:
        used = int(pages.read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + room, -1))
    try:
        found = samebytes.{function}(given)
        break
    except MemoryError:
        pass
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
print(room > 0, found == samebytes.{function}(given))
"""
SHAPES = {
    "one string": '["a" * 4_000_000]',
    "one name": '{"\\u00e9\\n" * 300_000: 1}',
    "many strings": '["a" * 400] * 10_000',
    "many containers": '[{"a": [10**9, 0.5]}] * 20_000 + ["a" * 2_000_000]',
}


def python(program, *arguments, **environment):
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | environment)


def test_a_70_mb_string_under_1_gib(tmp_path):
    text = b'{"a":"' + b"a" * 70_000_000 + b'"}'
    line = f"sha256:{hashlib.sha256(text).hexdigest()}\n".encode()
    (path := tmp_path / "large.json").write_bytes(text)
    library = 'import samebytes; print(samebytes.fingerprint({"a": "a" * 70_000_000}))'
    assert python(f"{GIB_LIMIT}\n{library}").stdout == line
    assert python(f"{GIB_LIMIT}\n{COMMAND}", "fingerprint", path).stdout == line
    written = python(f"{GIB_LIMIT}\n{COMMAND}", "canonicalize", path).stdout
    assert hashlib.sha256(written).digest() == hashlib.sha256(text).digest()


@pytest.mark.parametrize("command", ["fingerprint", "canonicalize"])
def test_a_command_says_when_memory_runs_out(tmp_path, command):
    (path := tmp_path / "wide.json").write_bytes(b"[" + b"{}," * 6_000_000 + b"1]")
    done = python(f"{LIMIT.format(400)}\n{COMMAND}", command, path)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"out of memory" in done.stderr
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("function", "given"), [("fingerprint", "{}"), ("fingerprint_json", "json.dumps({}).encode()")]
)
def test_wherever_memory_runs_out_it_is_a_memory_error(shape, function, given):
    program = SQUEEZE.format(function=function, given=given.format(SHAPES[shape]))
    done = python(program, MALLOC_MMAP_THRESHOLD_="65536")  # or freed memory is kept for reuse
    assert (done.returncode, done.stdout, done.stderr) == (0, b"True True\n", b"")


def test_numbers_after_a_large_item_stay_inside_the_buffer():
    """orjson 3.13 writes past the end of its buffer on some of these."""
    program = """
import json, samebytes
for count in range(0, 500, 7):
    value = [[{"k": "x" * 300}] * count, *[1.2345678901234567e-100] * 300]
    assert json.loads(samebytes.canonicalize(value)) == value
"""
    assert python(program, PYTHONMALLOC="debug").returncode == 0
