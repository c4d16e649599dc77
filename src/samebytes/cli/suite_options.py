"""The options that choose vectors, which `check` and `requests` share."""

from pathlib import Path

import click

from samebytes.cli.output import complain
from samebytes.reference.operations import ALL_OPERATIONS
from samebytes.suite.load import Suite
from samebytes.suite.resources import VECTORS
from samebytes.suite.select import unmatched

only_option = click.option(
    "--only", multiple=True, metavar="GLOB", help="Only ids or groups that match. Repeats."
)
skip_option = click.option(
    "--skip", multiple=True, metavar="GLOB", help="Not ids or groups that match. Repeats."
)
op_option = click.option(
    "--op",
    "ops",
    multiple=True,
    type=click.Choice(list(ALL_OPERATIONS)),
    metavar="OP",
    help=f"Only this operation, which must be offered: {', '.join(ALL_OPERATIONS)}. Repeats.",
)
vectors_option = click.option(
    "--vectors",
    type=click.Path(path_type=Path),
    default=VECTORS,
    metavar="DIR",
    help="Use this folder of vectors in place of the built-in ones.",
)


def warn_of_idle_skips(suite: Suite, skip: tuple[str, ...]) -> None:
    for glob in unmatched(suite, skip):
        complain(f"--skip {glob} matches no vector and no group")
