"""The one writer of users' files."""

import os
import resource
import stat
import subprocess
import sys

import pytest

from samebytes.system.problem import Problem
from samebytes.system.writing import refuse_input_as_output, write_file


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def write_in_a_process(path, size, **options):
    code = f"from samebytes.system.writing import *; write_file({str(path)!r}, b'x' * {size})"
    return subprocess.run([sys.executable, "-c", code], stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize("output", ["log", "./log", "sub/../log", "soft", "hard"])
def test_an_input_is_no_output_under_any_name(output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    (tmp_path / "log").write_text("mine")
    (tmp_path / "soft").symlink_to("log")
    (tmp_path / "hard").hardlink_to("log")
    with pytest.raises(Problem, match="is also an input"):
        refuse_input_as_output(output, [None, "missing", tmp_path / "log"])


def test_a_device_may_be_both_read_and_written():
    refuse_input_as_output(os.devnull, [os.devnull])
    write_file(os.devnull, b"new")
    assert stat.S_ISCHR(os.stat(os.devnull).st_mode)  # noqa: PTH116


def test_a_file_keeps_its_mode_and_a_link_stays_a_link(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.write_text("old")
    file.chmod(0o640)
    link.symlink_to(file)
    write_file(link, b"new")
    assert (file.read_text(), mode_of(file), link.is_symlink()) == ("new", 0o640, True)
    write_file(file, b"secret", private=True)
    assert mode_of(file) == 0o600


def test_a_new_file_has_the_usual_mode_unless_it_is_private(tmp_path):
    (tmp_path / "usual").touch()
    write_file(tmp_path / "new", b"")
    write_file(tmp_path / "private", b"", private=True)
    assert mode_of(tmp_path / "new") == mode_of(tmp_path / "usual")
    assert mode_of(tmp_path / "private") == 0o600


def test_a_write_that_fails_halfway_leaves_the_old_file(tmp_path):
    (file := tmp_path / "file").write_text("old")
    done = write_in_a_process(
        file, 2000, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    )
    assert b"cannot write" in done.stderr
    assert (file.read_text(), list(tmp_path.iterdir())) == ("old", [file])


def test_standard_output_is_written_where_it_stands(tmp_path):
    assert write_in_a_process("/dev/stdout", 3, stdout=subprocess.PIPE).stdout == b"xxx"
    (file := tmp_path / "file").write_text("old ")
    with file.open("ab") as appended:
        write_in_a_process("/dev/stdout", 3, stdout=appended)
    assert file.read_text() == "old xxx"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(Problem, match=r"cannot write .*report\.md: No such file"):
        write_file(tmp_path / "missing" / "report.md", b"")
