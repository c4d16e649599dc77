import sys
from pathlib import Path

import click

from samebytes.cli.output import json_option, print_json
from samebytes.suite.vendor import BACKUP, state_of
from samebytes.suite.vendor import vendor as copy_vectors
from samebytes.system.printable import count
from samebytes.system.reading import label

_MEANINGS = {
    "current": "is intact and current",
    "edited": "has been edited; `samebytes vendor` restores it",
    "outdated": "is intact but outdated; `samebytes vendor` updates it",
    "newer": "is intact, and newer than this samebytes",
}


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 unless the copy is current.")
@json_option
def vendor(folder: Path, check: bool, as_json: bool) -> None:
    """Copy the vectors into a project, or check a copy.

    \b
    Example:
      samebytes vendor testdata/samebytes
      samebytes vendor --check testdata/samebytes
    """
    written = [] if check else copy_vectors(folder)
    state = state_of(folder)
    if as_json:
        print_json({**state._asdict(), "written": written})
    else:
        if written:
            print(f"Wrote {count(len(written), 'file')}: {', '.join(written)}")
        if kept := [name for name in written if name.endswith(BACKUP)]:
            print(f"Your edits are kept in {', '.join(kept)}.")
        print(f"{label(folder)} (suite {state.version}) {_MEANINGS[state.status]}.")
        for edit in state.edits:
            print(f"  {edit}")
    sys.exit(0 if state.status == "current" else 1)
