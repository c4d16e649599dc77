"""`samebytes record`"""

import shlex
import sys
from collections import Counter
from typing import Any

import click

from samebytes.cli.output import complain
from samebytes.files.printable import count
from samebytes.traffic.recording.logfile import LogFile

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


def _announce(variables: dict[str, str]) -> None:
    lines = (f"export {name}={shlex.quote(value)}" for name, value in variables.items())
    print("\n".join(lines), flush=True)
    complain("set these where the program runs; Ctrl-C stops the gateway")
