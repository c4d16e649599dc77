"""The options that name a target, which `check` and `fuzz` share."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import click

from samebytes.reference.operations import OPERATIONS, OPS_OF_KIND
from samebytes.validator.targets.answers import answers_target
from samebytes.validator.targets.command import REFERENCE, adapter_target, filter_target
from samebytes.validator.targets.target import Target, Timeouts

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _seconds(text: str) -> float:
    value: float = click.FLOAT(text)
    if not 0 < value <= 1e6:  # NaN too, which click's own range lets through
        raise click.BadParameter("expected more than 0 and at most 1000000 seconds")
    return value


SECONDS = click.types.FuncParamType(_seconds)
SECONDS.name = "seconds"

op_option = click.option(
    "--op",
    "ops",
    multiple=True,
    type=click.Choice(list(OPERATIONS)),
    metavar="OP",
    help=f"Only this operation, which must be offered: {', '.join(OPERATIONS)}. Repeats.",
)

_OPTIONS = [
    click.option("--reference", is_flag=True, help="The target is the Python reference."),
    click.option("--url", metavar="URL", help="The target is an HTTP service."),
    click.option(
        "--raw",
        type=click.Choice(OPS_OF_KIND["json"]),
        help="The command or URL has no adapter: JSON text in, this operation's answer out.",
    ),
    click.option("--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Repeats."),
    click.option("--pointer", help="With --raw and --url: where the answer is in a JSON response."),
    click.option("--timeout", type=SECONDS, default=10, show_default=True, help="For each answer."),
    click.option("--startup-timeout", type=SECONDS, help="For hello.  [default: 10 + --timeout]"),
    op_option,
    click.argument("command", nargs=-1, metavar="[-- COMMAND...]"),
]


def target_options(function: _Function) -> _Function:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def open_target(
    *,
    reference: bool,
    url: str | None,
    raw: str | None,
    headers: tuple[str, ...],
    pointer: str | None,
    timeout: float,
    startup_timeout: float | None,
    command: tuple[str, ...],
    answers: str | None = None,
) -> AbstractContextManager[Target]:
    targets = sum(map(bool, (reference, url, command, answers)))
    mistakes = {
        "Name one target, such as --reference, --url URL or -- COMMAND.": targets != 1,
        "--raw goes with --url or a command.": raw and not (url or command),
        "--header goes with --url.": headers and not url,
        "--pointer goes with --raw and --url.": pointer is not None and not (raw and url),
    }
    for message, made in mistakes.items():
        if made:
            raise click.UsageError(message)

    timeouts = Timeouts(timeout, startup_timeout or 10 + timeout)
    if answers:
        return answers_target(answers)
    if url:
        from samebytes.validator.targets.http import adapter_service, bare_service

        if raw:
            return bare_service(raw, url, headers, pointer, timeouts)
        return adapter_service(url, headers, timeouts)
    if raw:
        return filter_target(raw, command, timeouts)
    return adapter_target(command or REFERENCE, timeouts)
