"""The command line: arguments in, text out. Each command's module loads when it is run."""

import os
import signal
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from samebytes import __version__
from samebytes.cli.output import complain, standard_streams
from samebytes.system.problem import Problem
from samebytes.system.reading import label

# Each is the name of a module here, and of the click command in it.
_COMMANDS = (
    "check",
    "fuzz",
    "matrix",
    "requests",
    "adapter",
    "init",
    "vendor",
    "canonicalize",
    "fingerprint",
    "chain",
    "outline",
    "record",
    "audit",
    "verify",
    "diff",
    "drift",
    "cache",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Caught here, because click would turn the first two into status 1: "something was found".
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            _drop_output()
            sys.exit(141)
        except KeyboardInterrupt as interrupt:
            sys.exit(128 + (interrupt.args[0] if interrupt.args else signal.SIGINT))
        except Problem as problem:
            _give_up(str(problem))
        except MemoryError:
            _give_up("out of memory")
        except OSError as error:
            _drop_output()
            place = f"{label(error.filename)}: " if error.filename else ""
            _give_up(f"{place}{error.strerror or error}")


def _drop_output() -> None:
    """Python flushes once more as it exits, and would complain of the same failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _interrupt(number: int, _frame: object) -> NoReturn:
    """Unwind as for Ctrl-C, so that a run can end the processes that it started."""
    raise KeyboardInterrupt(number)


def _give_up(message: str) -> NoReturn:
    complain(message)
    sys.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="samebytes %(version)s")
def samebytes() -> None:
    """A conformance kit for LLM request fingerprints.

    Exit status: 0 all is well, 1 something was found, 2 the job could not be done.

    \b
    Examples:
      samebytes check --raw canonicalize -- jq -cS .
      samebytes audit -- npm test
    """


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _interrupt)
    with standard_streams():
        # On Windows click would expand variables and globs, in the user's command too.
        samebytes(prog_name="samebytes", windows_expand_args=False)
