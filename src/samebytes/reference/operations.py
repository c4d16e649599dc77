"""The operations by their protocol names."""

from collections.abc import Callable, Mapping
from typing import Any

from samebytes.reference.canonical import canonicalize_json, fingerprint_json
from samebytes.reference.chain import prefix_chain
from samebytes.reference.compare import divergence, invalidation_reason
from samebytes.reference.outline import outline_json

# JSON text for the first two operations, and the request's members for the others.
Input = bytes | Mapping[str, Any]

OPERATIONS: dict[str, Callable[[Any], Any]] = {
    "canonicalize": canonicalize_json,
    "fingerprint": fingerprint_json,
    "chain": lambda given: prefix_chain(given["fragments"], given["tool_serial"]),
    "invalidation": lambda given: invalidation_reason(given["current"], given["previous"]),
    "divergence": lambda given: divergence(given["current"], given["previous"]),
}
# The outline is optional, and versioned apart from those five. Its `json` is bytes.
ALL_OPERATIONS = OPERATIONS | {"outline": lambda given: outline_json(given["json"], given["key"])}

OPS_OF_KIND = {
    "json": ("canonicalize", "fingerprint"),
    "chain": ("chain",),
    "invalidation": ("invalidation",),
    "divergence": ("divergence",),
    "outline": ("outline",),
}
