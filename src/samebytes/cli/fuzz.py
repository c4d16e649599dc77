import math
import random
import sys

import click

from samebytes.cli.connection_options import SECONDS, TargetCommand
from samebytes.cli.output import json_option, print_json, progress
from samebytes.cli.suite_options import op_option
from samebytes.cli.target_options import Implementation, target_options
from samebytes.validator.report.text import fuzz_as_text
from samebytes.validator.trials import Judge

_DEFAULT_SECONDS = 10


@click.command(cls=TargetCommand)
@target_options
@op_option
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
    implementation: Implementation,
    ops: tuple[str, ...],
    seed: int | None,
    seconds: float | None,
    count: int | None,
    numbers: int | None,
    strict: bool,
    as_json: bool,
) -> None:
    """Test a hash function on random inputs.

    Each input on which it differs from the reference is shrunk, given a cause, and printed as a
    vector. The targets are those of `check`.

    \b
    Examples:
      samebytes fuzz --raw fingerprint --lines -- python hash_lines.py
      samebytes fuzz --numbers 1000000 --seed 1 -- node adapter.js
    """
    from samebytes.validator.fuzz import run as fuzzer  # the catalogue would slow down --help

    if count and numbers:
        raise click.UsageError("Give --count or --numbers, not both.")
    inputs = count or numbers
    seconds = seconds or (math.inf if inputs else _DEFAULT_SECONDS)
    seed = random.randrange(10**6) if seed is None else seed
    plan = fuzzer.Plan(ops, strict, seed, bool(numbers), seconds, inputs or math.inf)
    with implementation.open() as opened, progress("fuzz", total=1) as done:
        run = fuzzer.fuzz(Judge(*opened), plan, done)
    if as_json:
        print_json(run)
    else:
        print(fuzz_as_text(run, "number" if numbers else "input"), end="")
    sys.exit(0 if run["ok"] else 1)
