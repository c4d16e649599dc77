"""The secret under which outlines are made."""

import os

KEY_VARIABLE = "SAMEBYTES_KEY"


def outline_key() -> str | None:
    """REC-15: an empty variable is no key."""
    return os.environ.get(KEY_VARIABLE) or None
