"""What the commands' output has in common."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click

from samebytes.system.printable import visible

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def complain(message: str) -> None:
    with suppress(OSError):  # a full standard error must not change the result
        print(f"samebytes: {visible(message)}", file=sys.stderr, flush=True)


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
    if not sys.stderr.isatty():
        yield lambda _done: None
        return

    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.update(task, completed=done)
