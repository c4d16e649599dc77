import math
import random
import sys
from typing import Any

import click

from samebytes.cli.output import json_option, print_json, progress
from samebytes.cli.target_options import SECONDS, TargetCommand, open_target, target_options
from samebytes.validator.fuzz.budget import Budget
from samebytes.validator.reports.text import fuzz_as_text

_DEFAULT_SECONDS = 10


@click.command(cls=TargetCommand)
@target_options
@click.option("--seed", type=int, help="Repeat the run that printed this seed.")
@click.option("--seconds", type=SECONDS, help="Stop after this long.  [default: 10]")
@click.option("--count", type=click.IntRange(1, 10**12), metavar="N", help="Stop after N inputs.")
@click.option(
    "--numbers",
    type=click.IntRange(1, 10**12),
    metavar="N",
    help="Send N doubles in batches, in place of documents and chains.",
)
@click.option("--strict", is_flag=True, help="Also try input that only should clauses cover.")
@json_option
def fuzz(
    ops: tuple[str, ...],
    seed: int | None,
    seconds: float | None,
    count: int | None,
    numbers: int | None,
    strict: bool,
    as_json: bool,
    **target_arguments: Any,
) -> None:
    """Look for further disagreements with the reference.

    Each one is shrunk, diagnosed, and printed as a vector.

    \b
    Examples:
      samebytes fuzz -- node adapter.js
      samebytes fuzz --numbers 1000000 --seed 1 -- node adapter.js
    """
    from samebytes.validator.fuzz.run import (
        fuzz as run_fuzz,
    )  # the catalogue would slow down --help

    if count and numbers:
        raise click.UsageError("Give --count or --numbers, not both.")
    inputs = count or numbers
    seconds = seconds or (math.inf if inputs else _DEFAULT_SECONDS)
    seed = random.randrange(10**6) if seed is None else seed
    with open_target(**target_arguments) as (target, conditions), progress("fuzz", total=1) as done:
        budget = Budget(seconds, inputs or math.inf, done)
        run = run_fuzz(target, conditions, ops, strict, seed, bool(numbers), budget)
    if as_json:
        print_json(run)
    else:
        print(fuzz_as_text(run, "number" if numbers else "input"), end="")
    sys.exit(0 if run["ok"] else 1)
