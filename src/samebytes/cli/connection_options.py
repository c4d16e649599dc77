"""The options that say how to reach a program or a URL, for `check`, `fuzz` and `keys`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any

import click

from samebytes.targets.command import REFERENCE, adapter_target, filter_target
from samebytes.targets.lines import KNOWN_REQUEST, line_target
from samebytes.targets.target import Target, Timeouts
from samebytes.targets.templates import read_template
from samebytes.values.pointers import checked_pointer

Command = Callable[..., Any]


def _seconds(text: str) -> float:
    value: float = click.FLOAT(text)
    if not 0 < value <= 1e6:  # NaN too, which click's own range lets through
        raise click.BadParameter("expected more than 0 and at most 1000000 seconds")
    return value


SECONDS = click.types.FuncParamType(_seconds)
SECONDS.name = "seconds"


class TargetCommand(click.Command):
    """Without `--`, the options of the target's command are taken for ours."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        has_dashes = "--" in args
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if has_dashes:
                raise
            advice = "If it belongs to the target's command, put -- before that command."
            raise click.UsageError(f"{error.format_message()}\n{advice}", ctx) from None


def refuse_mistakes(mistakes: Mapping[str, object]) -> None:
    for message, is_made in mistakes.items():
        if is_made:
            raise click.UsageError(message)


@dataclass(frozen=True)
class Connection:
    command: tuple[str, ...]
    url: str | None
    headers: tuple[str, ...]
    pointer: str | None
    answer_header: str | None
    envelope: str | None
    timeout: float
    startup_timeout: float | None

    @property
    def files(self) -> list[str | None]:
        """What a report must not replace."""
        return [self.envelope, *self.command]

    @property
    def timeouts(self) -> Timeouts:
        return Timeouts(self.timeout, self.startup_timeout or 10 + self.timeout)

    def check_usage(self) -> None:
        refuse_mistakes(
            {
                "--header goes with --url.": self.headers and not self.url,
                "--pointer goes with --url.": self.pointer is not None and not self.url,
                "--answer-header goes with --url.": self.answer_header and not self.url,
                "Give --pointer or --answer-header, not both.": self.pointer and self.answer_header,
            }
        )

    def open_adapter(self) -> AbstractContextManager[Target]:
        """With no command or URL, the reference."""
        self.check_usage()
        if self.url:
            from samebytes.targets.http import adapter_service  # slow to import

            return adapter_service(self.url, self.headers, self.timeouts)
        return adapter_target(self.command or REFERENCE, self.timeouts)

    def open_raw(
        self, op: str, *, lines: bool = True, known: bytes = KNOWN_REQUEST, jobs: int = 1
    ) -> AbstractContextManager[Target]:
        """A target that takes JSON text. Its answers are text, unless `op` is `canonicalize`."""
        self.check_usage()
        if bool(self.url) == bool(self.command):
            raise click.UsageError("Name one target: --url URL or -- COMMAND.")
        envelope = None if self.envelope is None else read_template(self.envelope)
        if self.url:
            from samebytes.targets.http import Wrapping, bare_service

            pointer = self.pointer and checked_pointer(self.pointer, "--pointer")
            wrapping = Wrapping(envelope, pointer, self.answer_header)
            return bare_service(op, self.url, self.headers, wrapping, self.timeouts)
        if lines:
            return line_target(op, self.command, envelope, self.timeouts, known)
        return filter_target(op, self.command, envelope, self.timeouts, jobs)


def gathered(name: str, kind: Any, options: Sequence[Command]) -> Callable[[Command], Command]:
    """A decorator that adds the options, and passes them as one dataclass under that name."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathering(**arguments: Any) -> Any:
            group = kind(**{field.name: arguments.pop(field.name) for field in fields(kind)})
            return command(**arguments, **{name: group})

        for option in reversed(options):
            option(gathering)
        return gathering

    return decorate


CONNECTION_OPTIONS: list[Command] = [
    click.option("--url", metavar="URL", help="Ask this HTTP service, in place of a command."),
    click.option(
        "--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Send it. Repeats."
    ),
    click.option("--pointer", help="Where the answer is in the service's JSON response."),
    click.option("--answer-header", metavar="NAME", help="The answer is in this header."),
    click.option(
        "--envelope", metavar="FILE", help='Send this JSON, with the input in place of "$INPUT".'
    ),
    click.option("--timeout", type=SECONDS, default=10, show_default=True, help="For each answer."),
    click.option(
        "--startup-timeout", type=SECONDS, help="For the first answer.  [default: 10 + --timeout]"
    ),
    click.argument("command", nargs=-1, metavar="[-- COMMAND...]"),
]
connection_options = gathered("connection", Connection, CONNECTION_OPTIONS)
