"""Writing the files that users name, without harm to them or to the files that were read."""

import errno
import os
import secrets
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from samebytes.system.problem import Problem
from samebytes.system.reading import Named, label

_STDIN, _STDOUT, _STDERR = range(3)
# A file that may be written but not replaced: its folder is closed to us, or it is a mount.
_NOT_REPLACEABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)


def same_file(one: Named | int, other: Named | int) -> bool:
    """Whether two paths, or open descriptors, lead to one regular file. `-` is standard input."""
    try:
        first, second = (os.stat(_STDIN if each == "-" else each) for each in (one, other))  # noqa: PTH116
    except OSError:
        return False
    return stat.S_ISREG(first.st_mode) and os.path.samestat(first, second)


def refuse_input_as_output(output: Named, inputs: Iterable[Named | None]) -> None:
    """To be called before the work starts."""
    for path in inputs:
        if path is not None and same_file(Path(output), path):
            raise Problem(f"{label(Path(output))} is also an input; name another file to write")


def write_file(path: Named, data: bytes, *, private: bool = False) -> None:
    """Write all of `data`, or leave the file as it was. A private file is for its owner alone."""
    path = Path(path)
    try:
        if streams := [number for number in (_STDOUT, _STDERR) if same_file(path, number)]:
            sys.stdout.flush()
            with open(streams[0], "wb", closefd=False) as stream:
                stream.write(data)
        elif path.exists() and not path.is_file():  # a device or a pipe
            path.write_bytes(data)
        elif path.exists():
            _rewrite(path.resolve(), data, private)
        else:
            _replace(Path(os.path.realpath(path)), data, 0o600 if private else 0o666)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Problem(f"cannot write {label(path)}: {error.strerror}") from None


def _rewrite(path: Path, data: bytes, private: bool) -> None:
    path.open("ab").close()  # raises for a read-only file, which a rename would not respect
    if private:
        path.chmod(0o600)
    try:
        _replace(path, data, 0o600, like=path.stat())
    except OSError as error:
        if error.errno not in _NOT_REPLACEABLE:
            raise
        path.write_bytes(data)


def _replace(path: Path, data: bytes, mode: int, like: os.stat_result | None = None) -> None:
    draft = path.with_name(f".samebytes-{secrets.token_hex(8)}")
    # Not tempfile, whose files ignore the umask.
    with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
        try:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            file.close()  # Windows renames no open file
            if like:
                with suppress(AttributeError, OSError):  # only root may give a file away
                    os.chown(draft, like.st_uid, like.st_gid)
                draft.chmod(stat.S_IMODE(like.st_mode))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
