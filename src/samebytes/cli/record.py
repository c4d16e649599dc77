"""`samebytes record`"""

import codecs
import re
import shlex
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from samebytes.cli.output import complain
from samebytes.files.printable import count
from samebytes.files.problem import Problem
from samebytes.files.reading import label
from samebytes.traffic.recording.logfile import LogFile

_PACKED = (".gz", ".gzip", ".zst", ".bz2", ".xz", ".zip")
_OPENS_A_RECORD = re.compile(rb'\{\s*"')

forward_option = click.option(
    "--forward",
    is_flag=True,
    help="Pass each call on to where its variable pointed before, or else to the provider.",
)


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", metavar="[-- COMMAND...]", nargs=-1)
@click.option(
    "--output",
    metavar="FILE",
    default="calls.jsonl",
    show_default=True,
    help="The log to add the records to.",
)
@click.option("--keep-body", is_flag=True, help="Put each body, which is prompt text, in the log.")
@forward_option
def record(command: tuple[str, ...], output: str, keep_body: bool, forward: bool) -> None:
    """Run a program in any language, and write one record for each call that it makes.

    Its SDKs are pointed at a gateway on loopback, which gives stand-in replies, so no key is
    needed. The exit status is the program's. With no command, this prints the variables to set and
    serves until it is interrupted.

    \b
    Example:
      samebytes record --output calls.jsonl -- npm test
    """
    # Imported here, so that `--help` need not load a server.
    from samebytes.traffic.recording.command import run_behind_gateway, serve_until_interrupted

    if output == "-":
        raise click.UsageError("--output takes a file, since the program has standard output")
    refuse_packed_name(output)
    _refuse_other_forms(Path(output))
    log = LogFile(output, private=keep_body)
    was_empty = log.prepare() == 0
    refusals: Counter[str | None] = Counter()

    def sink(record: dict[str, Any]) -> None:
        log(record)
        refusals[record.get("refused")] += 1

    try:
        if command:
            sys.exit(run_behind_gateway(command, sink, keep_body=keep_body, forward=forward))
        serve_until_interrupted(sink, keep_body=keep_body, forward=forward, on_ready=_announce)
    finally:
        if refusals:
            after = "" if was_empty else ", after those that it already held"
            complain(f"wrote {count(refusals.total(), 'record')} to {output}{after}")
        for code in filter(None, refusals):
            complain(f"{count(refusals[code], 'call')} had a body with no fingerprint: {code}")


def refuse_packed_name(path: str) -> None:
    if (suffix := Path(path).suffix).lower() in _PACKED:
        raise Problem(f"{label(path)}: records are written as plain text; leave out {suffix}")


def _refuse_other_forms(path: Path) -> None:
    """A line that is added to a packed file, or to one JSON text, spoils it."""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(2**16).removeprefix(codecs.BOM_UTF8).lstrip()
        if not all(map(_OPENS_A_RECORD.match, list(filter(bytes.strip, head.splitlines()))[:2])):
            raise Problem(
                f"{label(path)} is not plain JSON Lines, so records cannot be added to it; "
                "name another file with --output"
            )


def _announce(variables: dict[str, str]) -> None:
    lines = (f"export {name}={shlex.quote(value)}" for name, value in variables.items())
    print("\n".join(lines), flush=True)
    complain("set these where the program runs; Ctrl-C stops the gateway")
