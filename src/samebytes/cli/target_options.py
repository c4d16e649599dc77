"""The options that name a target, which `check` and `fuzz` share."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

import click

from samebytes.cli.excuses import accept_option, ignore_option
from samebytes.reference.operations import OPERATIONS, OPS_OF_KIND
from samebytes.targets.answers import answers_target
from samebytes.targets.command import REFERENCE, adapter_target, filter_target
from samebytes.targets.languages import LANGUAGES
from samebytes.targets.target import Target, Timeouts
from samebytes.targets.templates import REQUESTS, read_template, request_template
from samebytes.validator.conditions import Conditions
from samebytes.values.pointers import checked_pointer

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
    click.option(
        "--answer-header",
        metavar="NAME",
        help="With --raw and --url: the answer is in this header.",
    ),
    click.option(
        "--envelope",
        metavar="FILE",
        help='With --raw: send this, with the input in place of "$INPUT".',
    ),
    click.option(
        "--within",
        metavar="FILE|API",
        help=f"With --raw: ask inside a request: {', '.join(REQUESTS)} or a file.",
    ),
    click.option(
        "--digest",
        type=click.Choice(["hex", "base64"]),
        help="With --raw fingerprint: the digest is spelled so, with no sha256: before it.",
    ),
    ignore_option,
    accept_option,
    click.option(
        "--language",
        type=click.Choice(LANGUAGES, case_sensitive=False),
        metavar="NAME",
        help="Show fixes in this language.  [default: as the command shows]",
    ),
    click.option("--timeout", type=SECONDS, default=10, show_default=True, help="For each answer."),
    click.option("--startup-timeout", type=SECONDS, help="For hello.  [default: 10 + --timeout]"),
    op_option,
    click.argument("command", nargs=-1, metavar="[-- COMMAND...]"),
]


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


def target_options(function: _Function) -> _Function:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


@contextmanager
def open_target(
    *,
    reference: bool,
    url: str | None,
    raw: str | None,
    headers: tuple[str, ...],
    pointer: str | None,
    answer_header: str | None,
    envelope: str | None,
    within: str | None,
    digest: str | None,
    ignore: tuple[str, ...],
    accept: frozenset[str],
    language: str | None,
    timeout: float,
    startup_timeout: float | None,
    command: tuple[str, ...],
    answers: str | None = None,
) -> Iterator[tuple[Target, Conditions]]:
    targets = sum(map(bool, (reference, url, command, answers)))
    mistakes = {
        "Name one target, such as --reference, --url URL or -- COMMAND.": targets != 1,
        "--raw goes with --url or a command.": raw and not (url or command),
        "--header goes with --url.": headers and not url,
        "--pointer goes with --raw and --url.": pointer is not None and not (raw and url),
        "--answer-header goes with --raw and --url.": answer_header is not None
        and not (raw and url),
        "Give --pointer or --answer-header, not both.": None not in (pointer, answer_header),
        "--envelope and --within go with --raw.": (envelope, within) != (None, None) and not raw,
        "--digest goes with --raw fingerprint.": digest and raw != "fingerprint",
    }
    for message, made in mistakes.items():
        if made:
            raise click.UsageError(message)

    timeouts = Timeouts(timeout, startup_timeout or 10 + timeout)
    wrapper = None if envelope is None else read_template(envelope)
    request = None if within is None else request_template(within)
    opening: AbstractContextManager[Target]
    if answers:
        opening = answers_target(answers)
    elif url:
        from samebytes.targets.http import Wrapping, adapter_service, bare_service

        wrapping = Wrapping(
            wrapper, pointer and checked_pointer(pointer, "--pointer"), answer_header
        )
        opening = (
            bare_service(raw, url, headers, wrapping, timeouts)
            if raw
            else adapter_service(url, headers, timeouts)
        )
    elif raw:
        opening = filter_target(raw, command, wrapper, timeouts)
    else:
        opening = adapter_target(command or REFERENCE, timeouts)
    with opening as target:
        conditions = Conditions(request, within or "", digest, ignore, accept)
        yield target._replace(language=language or target.language), conditions
