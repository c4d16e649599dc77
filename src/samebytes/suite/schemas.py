"""Holding documents to spec/schemas."""

import json
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing import Registry, Resource

from samebytes.reference.errors import pointer_to
from samebytes.suite.resources import SCHEMAS
from samebytes.system.printable import clip, visible


@cache
def _resource(file_name: str) -> Resource[Any]:
    return Resource.from_contents(json.loads((SCHEMAS / file_name).read_bytes()))


# A $ref names a file in the same folder, and nothing is ever fetched.
_REGISTRY: Registry[Any] = Registry(retrieve=_resource)  # type: ignore[call-arg]


@cache
def _validator(name: str) -> Draft202012Validator:
    return Draft202012Validator(_resource(f"{name}.schema.json").contents, registry=_REGISTRY)


def schema_violation(document: object, name: str) -> str | None:
    """One line on how `document` departs from the schema of that name, or None."""
    error = best_match(_validator(name).iter_errors(document))
    if error is None:
        return None
    place = pointer_to(error.absolute_path)
    return visible(clip(f"at {place}: {error.message}" if place else error.message, 200))
