"""What the commands that read logs have in common: progress, rows, complaints, exit status."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click

from samebytes.cli.output import complain, json_option, over_the_bar, progress
from samebytes.logs.reader import Reader, files_of
from samebytes.system.printable import count, visible

Row = dict[str, Any]
_Command = TypeVar("_Command", bound=Callable[..., Any])

_HINTS = {
    "trailing-newline": "only a trailing newline differs",
    "line-ends": "only line ends differ, CRLF and LF",
    "json-spelling": "the same JSON, spelled differently inside the string",
    "white-space": "only white space differs",
    "unicode-normalization": "the same letters, composed differently in Unicode",
}
_KINDS = {
    "key-order": "the same members in another order",
    "precision": "two integers that round to one double",
}


def row_options(command: _Command) -> _Command:
    jsonl = click.option("--jsonl", is_flag=True, help="Print one line of JSON a row.")
    show_text = click.option("--show-text", is_flag=True, help="Show prompt text as well.")
    return json_option(jsonl(show_text(command)))


@contextmanager
def reading(paths: Iterable[str]) -> Iterator[Reader]:
    files = [Path(file) for path in paths for file in files_of(path)]
    if files.count(Path("-")) > 1:
        raise click.UsageError("standard input can be read only once")
    sized = all(file.is_file() for file in files)
    with progress("Reading", sum(f.stat().st_size for f in files) if sized else None) as advance:
        yield Reader(complain, advance)


class Rows:
    """Prints each row as it comes, so that no log is too long."""

    def __init__(self, as_json: bool, jsonl: bool) -> None:
        if as_json and jsonl:
            raise click.UsageError("give --json or --jsonl, not both")
        self._as_json, self._jsonl = as_json, jsonl
        self._has_printed = False
        self._wipe = over_the_bar(sys.stdout)

    def print(self, rows: Iterable[Row], describe: Callable[[Row], Iterable[str]]) -> None:
        for number, row in enumerate(rows):
            if self._as_json:
                opening = "," if number else '{"format": 1, "rows": ['
                print(f"{self._wipe}{opening}{json.dumps(row)}")
            elif self._jsonl:
                print(self._wipe + json.dumps(row))
            else:
                for line in describe(row):
                    print(self._wipe + visible(line))
                    self._has_printed = True

    def sum_up(
        self, reader: Reader, verdicts: Counter[str], lines: Iterable[str], **members: Any
    ) -> None:
        if not verdicts.total():
            sys.exit(2)  # the reader has said why
        if self._as_json:
            summary = {"verdicts": verdicts, "unreadable": reader.complaints, **members}
            print(f'], "summary": {json.dumps(summary)}}}')
        elif not self._jsonl and (text := "\n".join(map(visible, lines))):
            print(f"\n{text}" if self._has_printed else text)


def tally_line(verdicts: Counter[str], noun: str) -> str:
    counts = ", ".join(f"{number:,} {name}" for name, number in verdicts.items() if number)
    return f"{count(verdicts.total(), noun)}: {counts}"


def finish(reader: Reader, found: bool) -> NoReturn:
    sys.exit(2 if reader.complaints else int(found))


def difference_lines(row: Row, lead: str = "") -> Iterator[str]:
    """One difference, as `diff` shows it. Its text follows, if the row has any."""
    notes = [
        f"from {row['from']}" if "from" in row else None,
        f"at character {row['offset']:,}" if "offset" in row else None,
    ]
    line = " ".join(filter(None, [row["pointer"] or "(top)", row["kind"], *notes]))
    explanation = _HINTS.get(row.get("hint", "")) or _KINDS.get(row["kind"])
    yield f"{lead}{line}: {explanation}" if explanation else lead + line
    indent = " " * (len(lead) - len(lead.lstrip()) + 2)
    for sign, side in (("-", "old"), ("+", "new")):
        if side in row:
            yield f"{indent}{sign} {row[side]}"
