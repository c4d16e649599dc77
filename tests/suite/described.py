"""Which members of a document its schema describes. The schemas themselves allow any other."""

import json

from jsonschema import Draft202012Validator, validators
from referencing import Registry
from referencing.jsonschema import DRAFT202012
from support import ROOT

SCHEMAS = {path.name: json.loads(path.read_bytes()) for path in ROOT.glob("spec/schemas/*.json")}
# At a $schema, jsonschema would go back to its own validator, which takes no notes.
WITHOUT_DIALECTS = Registry().with_resources(
    (name, DRAFT202012.create_resource({k: v for k, v in schema.items() if k != "$schema"}))
    for name, schema in SCHEMAS.items()
)


def members_in(value, place=""):
    """Each member as (its object's identity, its name), with its place."""
    if isinstance(value, list):
        for element in value:
            yield from members_in(element, f"{place}/*")
    elif isinstance(value, dict):
        for name, member in value.items():
            yield (id(value), name), f"{place}/{name}"
            yield from members_in(member, f"{place}/{name}")


def departures(document, name):
    """Its violations of that schema, and the places of members that the schema does not name."""
    described = set()

    def noting(keyword, names_of):
        def validate(validator, value, instance, schema):
            if isinstance(instance, dict):
                described.update((id(instance), name) for name in names_of(value, instance))
            return Draft202012Validator.VALIDATORS[keyword](validator, value, instance, schema)

        return validate

    keywords = {
        "properties": noting("properties", lambda listed, _: listed),
        "additionalProperties": noting("additionalProperties", lambda _, instance: instance),
    }
    noter = validators.extend(Draft202012Validator, keywords)
    validator = noter({"$ref": f"{name}.schema.json"}, registry=WITHOUT_DIALECTS)
    errors = {f"{error.json_path}: {error.message}" for error in validator.iter_errors(document)}
    return errors | {place for member, place in members_in(document) if member not in described}
