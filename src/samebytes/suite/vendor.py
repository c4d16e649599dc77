"""Copying the vectors into another project, and telling later what became of the copy."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from samebytes.files.problem import Problem
from samebytes.files.reading import label
from samebytes.suite.load import MANIFEST, edits_in, read_manifest
from samebytes.suite.resources import LICENSE, SCHEMAS, VECTORS

_ATTRIBUTES = ".gitattributes"
_KEEP_BYTES = b"* -text"


class State(NamedTuple):
    status: Literal["current", "edited", "outdated", "newer"]
    version: str
    edits: list[str]


def vendored_files() -> dict[str, bytes]:
    """What a copy holds, by path. The manifest comes first, since it marks the rest as ours."""
    groups = read_manifest(VECTORS)["files"]
    schemas = ("vectors.schema.json", "manifest.schema.json")
    return {
        **{name: (VECTORS / name).read_bytes() for name in (MANIFEST, *groups)},
        **{f"schemas/{name}": (SCHEMAS / name).read_bytes() for name in schemas},
        "samebytes.LICENSE": LICENSE.read_bytes(),
        _ATTRIBUTES: b"# The manifest holds the SHA-256 of these files.\n" + _KEEP_BYTES + b"\n",
    }


def vendor(folder: Path) -> list[str]:
    """Make the folder a current copy, and give the names of the files that had to be written."""
    files = vendored_files()
    if _keeps_bytes(folder):
        del files[_ATTRIBUTES]
    earlier = _earlier_manifest(folder)
    ours: set[str] = set()
    if earlier:
        if _order(earlier) > _order(read_manifest(VECTORS)):
            raise Problem(f"{label(folder)} holds the newer suite {earlier['version']}")
        groups = read_manifest(VECTORS)["files"]
        ours = {*earlier["files"], *(set(files) - set(groups))} - {_ATTRIBUTES}

    due = {name: data for name, data in files.items() if not _holds(folder / name, data)}
    for name in due:
        path = folder / name
        if path.is_symlink() or (path.exists() and not (name in ours and path.is_file())):
            raise Problem(f"{label(path)} is not ours to overwrite; use a folder of its own")
    for name, data in due.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return list(due)


def state_of(folder: Path) -> State:
    if not (folder / MANIFEST).is_file():
        raise Problem(f"{label(folder)} has no {MANIFEST}; `samebytes vendor` makes a copy")
    theirs, ours = read_manifest(folder), read_manifest(VECTORS)
    edits = edits_in(folder, theirs)
    if edits:
        return State("edited", theirs["version"], edits)
    if theirs == ours:
        return State("current", theirs["version"], [])
    return State("outdated" if _order(theirs) < _order(ours) else "newer", theirs["version"], [])


def _earlier_manifest(folder: Path) -> Any:
    try:
        return read_manifest(folder)
    except Problem:
        return None


def _order(manifest: Any) -> tuple[int, ...]:
    return tuple(map(int, manifest["version"].split(".")))


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _keeps_bytes(folder: Path) -> bool:
    path = folder / _ATTRIBUTES
    return path.is_file() and _KEEP_BYTES in path.read_bytes().splitlines()
