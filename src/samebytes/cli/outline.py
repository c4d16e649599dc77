import json
from functools import partial

import click

from samebytes.reference.outline import outline_json
from samebytes.system.outline_key import KEY_VARIABLE, outline_key
from samebytes.system.problem import Problem
from samebytes.system.reading import apply_to_file


@click.command()
@click.argument("file", default="-")
def outline(file: str) -> None:
    """Print a request with its text hidden, as hooks log it.

    An outline keeps a request's shape, model, roles and settings, and replaces its text with
    digests under the secret in SAMEBYTES_KEY. `drift` and `cache` can read it in place of a body.

    \b
    Example:
      export SAMEBYTES_KEY=$(openssl rand -hex 16)
      samebytes outline request.json
    """
    if (key := outline_key()) is None:
        raise Problem(f"set {KEY_VARIABLE} to a secret; without one, a text could be guessed")
    print(json.dumps(apply_to_file(partial(outline_json, key=key), file), separators=(",", ":")))
