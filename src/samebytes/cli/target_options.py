"""The options that name an implementation and how to judge it, for `check` and `fuzz`."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import click

from samebytes.cli.allowance_options import accept_option, ignore_option
from samebytes.cli.connection_options import (
    CONNECTION_OPTIONS,
    Command,
    Connection,
    gathered,
    refuse_mistakes,
)
from samebytes.reference.operations import OPS_OF_KIND
from samebytes.targets.answers import answers_target
from samebytes.targets.languages import LANGUAGES
from samebytes.targets.target import Target
from samebytes.targets.templates import REQUESTS, request_template
from samebytes.validator.conditions import Conditions


@dataclass(frozen=True)
class Implementation(Connection):
    raw: str | None
    lines: bool
    reference: bool
    within: str | None
    digest: str | None
    ignore: tuple[str, ...]
    accept: frozenset[str]
    language: str | None

    @property
    def is_filter(self) -> bool:
        return bool(self.raw and self.command and not self.lines)

    @contextmanager
    def open(
        self, answers: str | None = None, jobs: int = 1
    ) -> Iterator[tuple[Target, Conditions]]:
        targets = sum(map(bool, (self.reference, self.url, self.command, answers)))
        for_raw = (self.pointer, self.answer_header, self.envelope, self.within)
        self.check_usage()
        refuse_mistakes(
            {
                "Name one target, such as --reference, --url URL or -- COMMAND.": targets != 1,
                "--raw goes with --url or a command.": self.raw and (self.reference or answers),
                "--lines goes with --raw and a command.": self.lines and (self.url or not self.raw),
                "--jobs goes with --raw and a command, not --lines.": jobs > 1
                and not self.is_filter,
                "--pointer, --answer-header, --envelope and --within go with --raw.": not self.raw
                and any(option is not None for option in for_raw),
                "--digest goes with fingerprints.": self.digest and self.raw == "canonicalize",
            }
        )
        conditions = Conditions(
            None if self.within is None else request_template(self.within),
            self.within or "",
            self.digest,
            self.ignore,
            self.accept,
            self.lines,
        )
        opening: AbstractContextManager[Target]
        if answers:
            opening = answers_target(answers)
        elif self.raw:
            opening = self.open_raw(self.raw, lines=self.lines, jobs=jobs)
        else:
            opening = self.open_adapter()
        with opening as target:
            yield target._replace(language=self.language or target.language), conditions


_OPTIONS: list[Command] = [
    click.option(
        "--raw",
        type=click.Choice(OPS_OF_KIND["json"]),
        help="The target has no adapter: JSON text in, this operation's bare answer out.",
    ),
    click.option(
        "--lines",
        is_flag=True,
        help="With --raw: one process takes a text a line, and prints an answer a line. An empty"
        " line refuses. Without it, a process is started for each text.",
    ),
    click.option("--reference", is_flag=True, help="The target is the Python reference."),
    *CONNECTION_OPTIONS,
    click.option(
        "--within",
        metavar="FILE|API",
        help=f"With --raw: ask inside a request: {', '.join(REQUESTS)} or a file.",
    ),
    click.option(
        "--digest",
        type=click.Choice(["hex", "base64"]),
        help="The target spells a fingerprint so, with no sha256: before it.",
    ),
    ignore_option,
    accept_option,
    click.option(
        "--language",
        type=click.Choice(LANGUAGES, case_sensitive=False),
        metavar="NAME",
        help="Show fixes in this language.  [default: as the command shows]",
    ),
]
target_options = gathered("implementation", Implementation, _OPTIONS)
