"""What the commands' output has in common."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from samebytes.files.printable import visible

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def complain(message: str) -> None:
    print(f"samebytes: {visible(message)}", file=sys.stderr, flush=True)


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
