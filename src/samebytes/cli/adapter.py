import sys

import click

from samebytes.validator.adapter import serve


@click.command()
def adapter() -> None:
    """Speak the adapter protocol as the reference.

    \b
    Example:
      echo '{"id":"1","op":"fingerprint","json_base64":"e30="}' | samebytes adapter
    """
    serve(sys.stdin.buffer, sys.stdout.buffer)
