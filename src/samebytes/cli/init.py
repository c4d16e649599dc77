import shlex
import shutil
import sys
from pathlib import Path

import click

from samebytes.starters import LANGUAGES, write_starter
from samebytes.system.reading import label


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
    # A bare name could be read as an option of cd.
    place = label(folder.absolute() if str(folder).startswith("-") else folder)
    print(f"Wrote the {language} starter to {label(folder)}. To build, test and check it:\n")
    for command in (["cd", place], *steps.build, *steps.test, [*_program(), *steps.check]):
        print(f"  {shlex.join(command)}")


def _program() -> list[str]:
    """How to run samebytes from another folder."""
    if shutil.which("samebytes"):
        return ["samebytes"]
    script = Path(sys.argv[0]).absolute()
    return [str(script)] if script.stem == "samebytes" else [sys.executable, "-m", "samebytes"]
