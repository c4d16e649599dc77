import shlex
import shutil
import sys
from pathlib import Path

import click

from samebytes._files import label
from samebytes.starters import LANGUAGES, write_starter


@click.command()
@click.argument("language", type=click.Choice(LANGUAGES))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
def init(language: str, folder: Path) -> None:
    """Write a working implementation, with its adapter.

    \b
    Example:
      samebytes init go fingerprints
    """
    steps = write_starter(language, folder)
    # The printed command has to work after the cd, even if this one was run from outside PATH.
    program = ["samebytes"] if shutil.which("samebytes") else [sys.executable, "-m", "samebytes"]
    # A bare name could be read as an option of cd.
    place = label(folder.absolute() if str(folder).startswith("-") else folder)
    print(f"Wrote the {language} starter to {label(folder)}. To build, test and check it:\n")
    for command in (["cd", place], *steps.build, *steps.test, [*program, *steps.check]):
        print(f"  {shlex.join(command)}")
