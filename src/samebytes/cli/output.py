"""What the commands' output has in common."""

import io
import itertools
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import click

from samebytes.system.printable import visible

_STEPS = 1000
_UP_A_LINE, _ERASE_LINE = "\x1b[A", "\r\x1b[2K"

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def complain(message: str) -> None:
    with suppress(OSError):  # a full standard error must not change the result
        line = f"{over_the_bar(sys.stderr)}samebytes: {visible(message)}"
        print(line, file=sys.stderr, flush=True)


@contextmanager
def standard_streams() -> Iterator[None]:
    """Around the whole program: output is UTF-8, and a closed or full stream is exit status 2."""
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if sys.stdout is None:
        complain("standard output is closed")
        sys.exit(2)
    try:
        yield
    except OSError as error:  # from click's own help and usage
        complain(error.strerror or str(error))
        sys.exit(2)
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would try once more as it exits, and make the status 120
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the amount done. It draws only when stderr is a terminal."""
    if not _draws_bars():
        yield lambda _done: None
        return
    # Steps without end make a bar that shows no share.
    steps: Iterable[int] = range(_STEPS) if total else itertools.count()
    try:
        with click.progressbar(steps, label=title, file=sys.stderr) as bar:
            yield lambda done: bar.update(int(_STEPS * done / total) - bar.pos if total else 1)
    finally:
        click.echo(_UP_A_LINE + _ERASE_LINE, nl=False, err=True)


def _draws_bars() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def over_the_bar(stream: TextIO) -> str:
    """What to print first on a line, since a progress bar may stand there."""
    return _ERASE_LINE if stream.isatty() and _draws_bars() else ""
