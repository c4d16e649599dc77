"""A logged call's blocks, from its body or from its record."""

from samebytes.files.pointers import resolve
from samebytes.traffic.cache.blocks import Outline, cut, is_stored_outline, restore
from samebytes.traffic.exact_json import dump
from samebytes.traffic.logs.call import Call
from samebytes.traffic.providers import APIS, api_of
from samebytes.traffic.providers.common.api import Api


class BadBlocks(Exception):
    """A record's `blocks` is not as the rules that it names would have written it."""


def outline_of(call: Call, body: object, api: Api | None = None) -> Outline | None:
    """From the body where there is one, since today's rules may be better than the record's."""
    if call.has_true_body:
        api = api or api_of(body, call.url)
        if api and isinstance(body, dict):
            return cut(api, body, call.url)
        dump(body)  # a body that the spec refuses is an InputError, whatever its API
    if is_stored_outline(call.blocks):
        return restore(call.blocks)
    if any(resolve(call.blocks, "/rules") == known.rules for known in APIS.values()):
        raise BadBlocks("the record's blocks are damaged")
    return None
