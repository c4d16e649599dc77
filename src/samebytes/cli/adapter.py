import sys

import click

from samebytes.system.reading import opened
from samebytes.validator.adapter import serve


@click.command()
def adapter() -> None:
    """Answer the requests of `check` as the reference does.

    It reads a request a line, and prints an answer a line (spec/protocol.md).

    \b
    Example:
      echo '{"id":"1","op":"fingerprint","json_base64":"e30="}' | samebytes adapter
    """
    with opened("-") as requests:
        serve(requests, sys.stdout.buffer)
