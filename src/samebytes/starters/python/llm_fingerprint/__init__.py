"""The operations of samebytes. Ids such as REF-1 name the clauses of its spec.

The functions that end in `_value` take a dict or a list, as `json.dumps` would send it.
"""

import json

from llm_fingerprint._canonical import Refusal, canonicalize, fingerprint
from llm_fingerprint._chains import Divergence, Fragment, Link, chain, divergence, invalidation
from llm_fingerprint._outline import Outline, outline

__all__ = [
    "Divergence",
    "Fragment",
    "Link",
    "Outline",
    "Refusal",
    "canonicalize",
    "canonicalize_value",
    "chain",
    "divergence",
    "fingerprint",
    "fingerprint_value",
    "invalidation",
    "outline",
    "outline_value",
]


def canonicalize_value(value: object) -> bytes:
    return canonicalize(json.dumps(value))


def fingerprint_value(value: object) -> str:
    return fingerprint(json.dumps(value))


def outline_value(value: object, key: str) -> Outline:
    return outline(json.dumps(value), key)
