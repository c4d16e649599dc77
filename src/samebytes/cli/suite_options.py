"""The options that choose vectors, which `check` and `requests` share."""

from pathlib import Path

import click

from samebytes.suite.resources import VECTORS

only_option = click.option(
    "--only", multiple=True, metavar="GLOB", help="Only ids or groups that match. Repeats."
)
skip_option = click.option(
    "--skip", multiple=True, metavar="GLOB", help="Not ids or groups that match. Repeats."
)
vectors_option = click.option(
    "--vectors",
    type=click.Path(path_type=Path),
    default=VECTORS,
    metavar="DIR",
    help="Use this folder of vectors in place of the built-in ones.",
)
