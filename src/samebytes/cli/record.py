"""`samebytes record`"""

import shlex
import sys
from pathlib import Path

import click

from samebytes.cli.gateway_options import gateway_options
from samebytes.cli.output import complain
from samebytes.recording.options import GatewayOptions
from samebytes.recording.run_log import RunLog
from samebytes.system.printable import count
from samebytes.system.problem import Problem
from samebytes.system.reading import label
from samebytes.system.writing import refuse_input_as_output

_PACKED = (".gz", ".gzip", ".zst", ".bz2", ".xz", ".zip")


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
@gateway_options
def record(command: tuple[str, ...], output: str, keep_body: bool, gateway: GatewayOptions) -> None:
    """Log each call that a program makes to a model.

    The program runs unchanged, with its SDKs pointed at a gateway on loopback. A stand-in answers
    there in place of the model, so no key is needed. The exit status is the program's. With no
    command, this prints the variables to set and serves until it is interrupted.

    \b
    Examples:
      samebytes record -- npm test
      samebytes record --tools 'get_*' -- python agent.py
    """
    # Imported here, so that `--help` need not load a server.
    from samebytes.recording.command import run_behind_gateway, serve_until_interrupted

    if output == "-":
        raise click.UsageError("--output takes a file, since the program has standard output")
    refuse_packed_name(output)
    refuse_input_as_output(output, [gateway.script_file])
    log = RunLog(Path(output), command, private=keep_body)
    try:
        if command:
            status = run_behind_gateway(command, log.add, keep_body=keep_body, options=gateway)
            log.expect_all_kept()
            sys.exit(status)
        serve_until_interrupted(log.add, keep_body=keep_body, options=gateway, on_ready=_announce)
    finally:
        if log.written:
            after = "" if log.was_empty else ", after those that it already held"
            complain(f"wrote {count(log.written, 'record')} to {output}{after}")
        for code, calls in log.refusals.items():
            complain(f"{count(calls, 'call')} had a body with no fingerprint: {code}")


def refuse_packed_name(path: str) -> None:
    if (suffix := Path(path).suffix).lower() in _PACKED:
        raise Problem(f"{label(path)}: records are written as plain text; leave out {suffix}")


def _announce(variables: dict[str, str | None]) -> None:
    lines = (
        f"unset {name}" if value is None else f"export {name}={shlex.quote(value)}"
        for name, value in variables.items()
    )
    print("\n".join(lines), flush=True)
    complain("set these where the program runs; Ctrl-C stops the gateway")
