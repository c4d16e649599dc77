import sys

import click

from samebytes._fast import canonicalize_json
from samebytes.system.reading import apply_to_file


@click.command()
@click.argument("file", default="-")
def canonicalize(file: str) -> None:
    """Print the canonical bytes of a JSON text.

    They are the bytes that a fingerprint hashes, so no line end follows them.

    \b
    Example:
      echo '{"b": 1.0, "a": 2}' | samebytes canonicalize
    """
    advice = "; `samebytes fingerprint --lines` reads those"
    sys.stdout.buffer.write(apply_to_file(canonicalize_json, file, advice))
