"""Copying the vectors into another project, and telling later what became of the copy."""

import hashlib
from pathlib import Path
from typing import Any, Literal, NamedTuple

from samebytes.suite.load import EDITED, MANIFEST, edit_of, edits_in, files_of, read_manifest
from samebytes.suite.resources import LICENSE, SCHEMAS, VECTORS
from samebytes.system.problem import Problem
from samebytes.system.reading import label
from samebytes.system.writing import write_file

BACKUP = ".edited"
_ATTRIBUTES = ".gitattributes"
_HEADING = "# The manifest holds the SHA-256 of these files.\n"
_BESIDE_THE_VECTORS = {
    "schemas/vectors.schema.json": SCHEMAS / "vectors.schema.json",
    "schemas/manifest.schema.json": SCHEMAS / "manifest.schema.json",
    "schemas/pairs.schema.json": SCHEMAS / "pairs.schema.json",
    "samebytes.LICENSE": LICENSE,
}


class State(NamedTuple):
    status: Literal["current", "edited", "outdated", "newer"]
    version: str
    edits: list[str]


def vendored_files() -> dict[str, bytes]:
    """What a copy holds, by path. The manifest comes first, since it marks the rest as ours."""
    groups = files_of(read_manifest(VECTORS))
    sources = {name: VECTORS / name for name in (MANIFEST, *groups)} | _BESIDE_THE_VECTORS
    files = {name: path.read_bytes() for name, path in sources.items()}
    return files | {_ATTRIBUTES: (_HEADING + "".join(map(_keep_line_ends, files))).encode()}


def vendor(folder: Path) -> list[str]:
    """Make the folder a current copy, and give the names of the files that had to be written."""
    files = vendored_files()
    files[_ATTRIBUTES] = _attributes(folder / _ATTRIBUTES, files)
    stale = {name: data for name, data in files.items() if not _holds(folder / name, data)}
    ours, backups = {_ATTRIBUTES}, {}
    if earlier := _earlier_manifest(folder):
        if _order(earlier) > _order(read_manifest(VECTORS)):
            raise Problem(f"{label(folder)} holds the newer suite {earlier['version']}")
        ours |= {MANIFEST, *files_of(earlier), *_BESIDE_THE_VECTORS}
        edits = _edits(folder, earlier)
        for name in stale:  # an edited manifest vouches for no file
            if (edits.get(name) == EDITED or MANIFEST in edits) and (folder / name).is_file():
                backups[name + BACKUP] = (folder / name).read_bytes()

    writes = backups | stale
    for name, data in writes.items():
        path = folder / name
        may_replace = (name in ours and path.is_file()) or _holds(path, data)
        if path.is_symlink() or (path.exists() and not may_replace):
            raise _in_the_way(path)
    for name, data in writes.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_file(folder / name, data)
    return list(writes)


def state_of(folder: Path) -> State:
    if not (folder / MANIFEST).is_file():
        raise Problem(f"{label(folder)} has no {MANIFEST}; `samebytes vendor` makes a copy")
    theirs, ours = read_manifest(folder), read_manifest(VECTORS)
    if edits := [f"{name} {edit}" for name, edit in _edits(folder, theirs).items()]:
        return State("edited", theirs["version"], edits)
    if theirs == ours:
        return State("current", theirs["version"], [])
    return State("outdated" if _order(theirs) < _order(ours) else "newer", theirs["version"], [])


def _edits(folder: Path, manifest: Any) -> dict[str, str]:
    """A copy may lack the schemas and the licence, but those that it has must be ours."""
    edits = edits_in(folder, manifest)
    if manifest == read_manifest(VECTORS):
        for name, source in _BESIDE_THE_VECTORS.items():
            if edit_of(folder / name, hashlib.sha256(source.read_bytes()).hexdigest()) == EDITED:
                edits[name] = EDITED
    return edits


def _attributes(path: Path, files: dict[str, bytes]) -> bytes:
    """The .gitattributes to have. Lines are only ever added, and only to one that we began."""
    if not path.is_file():
        return files[_ATTRIBUTES]
    present = path.read_bytes()
    lines = present.splitlines()
    missing = [line for line in files[_ATTRIBUTES].splitlines() if line not in lines]
    if not missing or b"* -text" in lines:
        return present
    if _HEADING.strip().encode() not in lines:
        raise _in_the_way(path)
    return b"\n".join([*lines, *missing, b""])


def _keep_line_ends(name: str) -> str:
    return f"/{name} -text\n"


def _in_the_way(path: Path) -> Problem:
    return Problem(f"{label(path)} is not ours to overwrite; move it, or use another folder")


def _earlier_manifest(folder: Path) -> Any:
    try:
        return read_manifest(folder)
    except Problem:
        return None


def _order(manifest: Any) -> tuple[int, ...]:
    return tuple(map(int, manifest["version"].split(".")))


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data
