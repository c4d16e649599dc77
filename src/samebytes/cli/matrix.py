import json
from collections.abc import Callable
from pathlib import Path

import click

from samebytes.cli.output import json_option
from samebytes.system.reading import label
from samebytes.system.writing import write_file
from samebytes.validator.report.document import is_report, read_report
from samebytes.validator.report.matrix import Matrix, as_html, as_markdown, as_text, matrix_of

_FORMATS: dict[str, Callable[[Matrix], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "html": as_html,
    "json": lambda matrix: json.dumps(matrix, indent=2) + "\n",
}
_SUFFIXES = {".md": "markdown", ".html": "html", ".htm": "html", ".json": "json"}


@click.command()
@click.argument("reports", nargs=-1, required=True, metavar="REPORT...")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FORMATS)),
    help="[default: as the name of --output suggests, else text]",
)
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
)
@json_option
def matrix(reports: tuple[str, ...], form: str | None, output: Path | None, as_json: bool) -> None:
    """Put several reports of `check` side by side.

    A report is what `check --json` prints, or `check --report NAME.json` writes.

    \b
    Example:
      samebytes matrix go.json node.json --output matrix.html
    """
    if output and is_report(output):
        raise click.UsageError("--output would overwrite a report of `samebytes check`.")
    suggested = _SUFFIXES.get(output.suffix.lower()) if output else None
    render = _FORMATS["json" if as_json else form or suggested or "text"]
    text = render(matrix_of([(label(path), read_report(path)) for path in reports]))
    if output:
        write_file(output, text.encode())
    else:
        print(text, end="")
