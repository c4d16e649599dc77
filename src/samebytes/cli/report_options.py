"""`--report`, for the commands that judge something."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from samebytes.reports.html import as_html
from samebytes.reports.junit import as_junit
from samebytes.reports.markdown import as_markdown
from samebytes.reports.page import Page
from samebytes.system.problem import Problem
from samebytes.system.reading import Named, label
from samebytes.system.writing import refuse_input_as_output, same_file, write_file

_WRITERS: dict[str, Callable[[Page], str]] = {
    ".xml": as_junit,
    ".md": as_markdown,
    ".html": as_html,
}
_SUFFIXES = (".json", *_WRITERS)

report_option = click.option(
    "--report",
    "report_paths",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a report: .json, .xml (JUnit), .md or .html. Repeats.",
)


@contextmanager
def guarding_reports(paths: Sequence[Path], inputs: Iterable[Named | None]) -> Iterator[None]:
    """To stand around the work. If that fails, an earlier run's reports are removed."""
    inputs = list(inputs)
    for path in paths:
        if path.suffix.lower() not in _SUFFIXES:
            raise Problem(f"the name of a report ends in {', '.join(_SUFFIXES)}, not {label(path)}")
        refuse_input_as_output(path, inputs)
    try:
        yield
    except BaseException:
        for path in paths:
            if path.is_file() and not (same_file(path, 1) or same_file(path, 2)):
                with suppress(OSError):
                    path.resolve().unlink()
        raise


def write_reports(paths: Iterable[Path], document: object, page_of: Callable[[], Page]) -> None:
    """`document` is what `--json` prints. Call this before printing, which a closed pipe ends."""
    for path in paths:
        write = _WRITERS.get(path.suffix.lower())
        text = write(page_of()) if write else json.dumps(document, indent=2) + "\n"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, text.encode())
