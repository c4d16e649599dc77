"""The command line: arguments in, text out. Each command's module loads when it is run."""

import os
import signal
import sys
from difflib import get_close_matches
from importlib import import_module
from typing import Any, NoReturn

import click

from samebytes import __version__
from samebytes.cli.output import complain, standard_streams
from samebytes.system.problem import Problem
from samebytes.system.reading import label

# By the user's question. Each is the name of a module here, and of the click command in it.
_GROUPS = {
    "Is my hash or my cache's key right?": ("keys", "check", "fuzz"),
    "Is the hash that I log that of the request I sent?": ("audit", "verify"),
    "What changed in my requests?": ("record", "drift", "diff"),
    "Why did the provider's prompt cache miss?": ("cache",),
    "How do I get the same bytes in my language?": (
        "init",
        "vendor",
        "matrix",
        "requests",
        "adapter",
    ),
    "What is the right answer for this file?": ("fingerprint", "canonicalize", "outline", "chain"),
}
_COMMANDS = [name for names in _GROUPS.values() for name in names]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            near = get_close_matches(args[0], _COMMANDS, 1)
            advice = f" Did you mean {near[0]!r}?" if near else ""
            ctx.fail(f"No such command {args[0]!r}.{advice}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for question, names in _GROUPS.items():
            formatter.write_paragraph()
            formatter.write_text(question)
            with formatter.indentation():
                formatter.write_dl([(name.ljust(width), _summary(name)) for name in names])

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


def _command(name: str) -> click.Command:
    command: click.Command = getattr(import_module(f"{__name__}.{name}"), name)
    return command


def _summary(name: str) -> str:
    return _command(name).get_short_help_str(limit=sys.maxsize)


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

    A fingerprint is a hash of a request that comes out the same in every language. `samebytes
    COMMAND --help` has each command's options and an example.

    Exit status: 0 all is well, 1 something was found, 2 the job could not be done.
    """


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _interrupt)
    with standard_streams():
        # On Windows click would expand variables and globs, in the user's command too.
        samebytes(prog_name="samebytes", windows_expand_args=False)
