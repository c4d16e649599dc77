"""The options that excuse a known difference, which several commands share."""

from difflib import get_close_matches

import click

from samebytes.system.problem import Problem
from samebytes.values.pointers import checked_ignore


def _fault_names(_context: object, _option: object, names: tuple[str, ...]) -> frozenset[str]:
    for name in names:
        # Imported here, since the catalogue is slow to build.
        from samebytes.diagnosis.explanation import CAUSES
        from samebytes.faults.entries.catalogue import FAULTS

        if name in CAUSES:
            raise Problem(
                f"--accept {name}: that is a mistake in what was hashed, not a fault of the hash "
                "function; to excuse a member that is left out, use --ignore POINTER"
            )
        if name not in FAULTS:
            near = get_close_matches(name, FAULTS, 1)
            advice = f"did you mean {near[0]}?" if near else "a report names each cause"
            raise Problem(f"--accept {name}: there is no such fault; {advice}")
    return frozenset(names)


accept_option = click.option(
    "--accept",
    multiple=True,
    metavar="FAULT",
    callback=_fault_names,
    help="Excuse the answers that this known fault reproduces. Repeats.",
)
ignore_option = click.option(
    "--ignore",
    multiple=True,
    metavar="POINTER",
    callback=lambda _context, _option, texts: tuple(map(checked_ignore, texts)),
    help="This member is left out on purpose; * stands for any name or index. Repeats.",
)
