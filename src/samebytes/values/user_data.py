"""Where a pointer runs into users' data, whose names may be as private as its values."""

import re
from itertools import takewhile

# Tools' inputs and results, and the members that a program fills as it likes.
_DATA_MEMBERS = re.compile(
    r"/(metadata|labels|requestMetadata|promptVariables|prompt/variables)(?=/)"
    r"|/(messages|contents|input)/\d+(/.*?)??"
    r"/(input|args|arguments|response|json|data|metadata)(?=/)"
)
_PLAIN_STEP = re.compile(r"|\d{1,6}|[A-Za-z_$][\w$-]*", re.ASCII)


def without_user_names(pointer: str) -> str:
    """With one `*` for all that is inside data, or that starts with a name such as an address."""
    data = _DATA_MEMBERS.match(pointer)
    shown = "/".join(takewhile(_PLAIN_STEP.fullmatch, (data[0] if data else pointer).split("/")))
    return pointer if shown == pointer else f"{shown}/*"
