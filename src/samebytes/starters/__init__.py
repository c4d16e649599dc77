"""What `samebytes init` writes. Each language has a folder, and a TOML file of its commands."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from samebytes.suite.vendor import vendored_files
from samebytes.system.problem import Problem
from samebytes.system.reading import label

_HERE = Path(__file__).parent
LANGUAGES = tuple(sorted(path.stem for path in _HERE.glob("*.toml")))


class Steps(NamedTuple):
    """Commands to run inside a new project, in this order."""

    build: list[list[str]]
    test: list[list[str]]
    check: list[str]


def write_starter(language: str, folder: Path) -> Steps:
    source = _HERE / language
    files = {
        path.relative_to(source).as_posix(): path.read_bytes()
        for path in sorted(source.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(source).parts  # pip adds these
    }
    files |= {f"vectors/{name}": data for name, data in vendored_files().items()}
    for name in files:
        path = folder / name
        blocked = [up for up in path.parents if up.exists() and not up.is_dir()]
        if blocked or path.exists() or path.is_symlink():
            taken = label(blocked[0] if blocked else path)
            raise Problem(f"{taken} already exists, so nothing was written; use a new folder")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(data)

    commands = tomllib.loads((_HERE / f"{language}.toml").read_text(encoding="utf-8"))
    check = ["check", "--strict", "--", *commands["adapter"]]
    return Steps(commands["build"], commands["test"], check)
