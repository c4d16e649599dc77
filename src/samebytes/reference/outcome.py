"""What an operation comes to, a result or a refusal, as one value that can be compared."""

from enum import Enum
from typing import Any

from samebytes.reference.errors import InputError
from samebytes.reference.operations import ALL_OPERATIONS, Input


class Refusal(Enum):
    REFUSED = "refused"


REFUSED = Refusal.REFUSED


def right_outcome(op: str, given: Input) -> Any:
    """The reference's result (bytes for `canonicalize`), or REFUSED."""
    try:
        return ALL_OPERATIONS[op](given)
    except InputError:
        return REFUSED
