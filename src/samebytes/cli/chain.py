import sys

import click

from samebytes.cli.output import json_option, print_json
from samebytes.reference.compare import divergence, invalidation_reason
from samebytes.system.chains import read_chain
from samebytes.system.printable import visible


@click.command()
@click.argument("file")
@click.option("--previous", metavar="FILE", help="Compare with this; exit 1 if the prefix moved.")
@json_option
def chain(file: str, previous: str | None, as_json: bool) -> None:
    """Print a prompt's prefix chain, and why it broke.

    The chain is a digest for each part of a prompt, so two chains show which part changed.
    Each file is {"fragments": [{"source", "content"}, ...], "tool_serial"}, or a stored chain.

    \b
    Example:
      samebytes chain today.json --previous yesterday.json
    """
    if file == previous == "-":
        raise click.UsageError("standard input can be read only once")
    current = read_chain(file)
    before = None if previous is None else read_chain(previous)
    reason, parting = invalidation_reason(current, before), divergence(current, before)
    if as_json:
        print_json({"chain": current, "invalidation": reason, "divergence": parting})
    else:
        for link in current:
            print(f"{visible(link['digest'])}  {visible(link['name'])}")
        if before is not None:
            print("\ninvalidation:", "none" if reason is None else f'"{visible(reason)}"')
            if parting:
                name, index = visible(parting["category"]), parting["index"]
                print(f'divergence: "{name}" {parting["kind"]}, at index {index}')
            else:
                print("divergence: none; the prefix is the same")
    sys.exit(1 if parting else 0)
