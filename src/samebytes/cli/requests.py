import sys
from pathlib import Path

import click

from samebytes.cli.suite_options import (
    only_option,
    op_option,
    skip_option,
    vectors_option,
    warn_of_idle_skips,
)
from samebytes.reference.operations import ALL_OPERATIONS
from samebytes.suite.load import load_suite
from samebytes.suite.select import selected
from samebytes.targets.protocol import HELLO, request_id, request_line


@click.command()
@only_option
@skip_option
@op_option
@vectors_option
def requests(
    only: tuple[str, ...], skip: tuple[str, ...], ops: tuple[str, ...], vectors: Path
) -> None:
    """Print the vectors, for an adapter that runs elsewhere.

    An adapter is a program that answers these requests, a line each (spec/protocol.md).

    \b
    Example:
      samebytes requests | ./adapter > answers.jsonl
      samebytes check --answers answers.jsonl
    """
    suite = load_suite(vectors)
    warn_of_idle_skips(suite, skip)
    lines = [
        request_line(request_id(case.vector["id"], case.op), case.op, case.input)
        for case in selected(suite, ops or ALL_OPERATIONS, only, skip)
    ]
    sys.stdout.buffer.writelines([HELLO, *lines])
