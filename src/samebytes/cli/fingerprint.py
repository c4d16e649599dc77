import sys
from collections.abc import Iterator
from typing import Any

import click

from samebytes._fast import fingerprint_json
from samebytes.cli.output import complain, json_option, print_json
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem
from samebytes.system.reading import apply_to_file, json_lines, label, with_cause


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE...]")
@click.option("--lines", is_flag=True, help="Each line is a JSON text of its own.")
@json_option
def fingerprint(files: tuple[str, ...], lines: bool, as_json: bool) -> None:
    """Print the fingerprint of each JSON text.

    A fingerprint is the SHA-256 of the canonical bytes, so key order and spacing do not change it.

    \b
    Example:
      samebytes fingerprint request.json
      samebytes fingerprint --lines requests.jsonl
    """
    rows = []
    failed = False
    for path in files or ["-"]:
        for row in _rows(path, lines):
            failed |= "error" in row
            if "error" in row:
                complain(row["error"])
            if as_json:
                rows.append(row)
            elif "fingerprint" in row:
                place = f"{row['file']}:{row['line']}" if lines else row["file"]
                print(f"{row['fingerprint']}  {place}" if len(files) > 1 else row["fingerprint"])
    if as_json:
        print_json({"fingerprints": rows})
    sys.exit(2 if failed else 0)


def _rows(path: str, lines: bool) -> Iterator[dict[str, Any]]:
    name = label(path)
    try:
        if not lines:
            found = apply_to_file(fingerprint_json, path, "; use --lines")
            yield {"file": name, "fingerprint": found}
            return
        for number, line in json_lines(path):
            try:
                yield {"file": name, "line": number, "fingerprint": fingerprint_json(line)}
            except InputError as error:
                message = f"{name}:{number}: {with_cause(error)}"
                yield {"file": name, "line": number, "error": message}
    except Problem as problem:
        yield {"file": name, "error": str(problem)}
