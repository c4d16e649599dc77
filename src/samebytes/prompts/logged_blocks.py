"""A logged call's prompt, from its body, its `blocks` or its `outline`."""

from typing import Any

from samebytes.logs.call import Call
from samebytes.prompts.blocks import MAX_MODEL_NAME, cut
from samebytes.prompts.digested_prompt import Prompt, restore
from samebytes.prompts.stubs import as_body
from samebytes.prompts.versions import API_BY_RULES, corrected
from samebytes.providers import api_of
from samebytes.providers.common.api import Api
from samebytes.reference.errors import InputError
from samebytes.reference.outline import RULES, outline
from samebytes.system.outline_key import outline_key
from samebytes.values.exact_json import dump
from samebytes.values.pointers import resolve


class BadBlocks(Exception):
    """A record's `blocks` or `outline` is not as the rules that it names would have written it."""


def prompt_of(call: Call, body: Any, api: Api | None = None) -> Prompt | None:
    """From the body where there is one, since the latest rules may be better than the record's.

    A body that the spec refuses is an InputError, whatever its API.
    """
    if call.has_true_body:
        dump(body, sort=True)
        if (api := api or api_of(body, call.url)) and isinstance(body, dict):
            return _with_logged_headers(cut(api, body, call.url, call.headers), call)
    return _from_blocks(call) or _from_outline(call, call.outline, api)


def outlined_prompt_of(call: Call, body: Any, api: Api | None = None) -> Prompt | None:
    """In the form that compares with outlines: from the call's own, or from its body and the key.

    None if it has neither.
    """
    if call.outline is None and call.has_true_body and (key := outline_key()):
        return _from_outline(call, outline(body, key), api)
    return _from_outline(call, call.outline, api)


def _from_blocks(call: Call) -> Prompt | None:
    try:
        prompt = restore(call.blocks)
    except ValueError:
        if str(resolve(call.blocks, "/rules")) in API_BY_RULES:
            raise BadBlocks("the record's blocks are damaged") from None
        return None
    return corrected(prompt, call.url, (call.response_model or "")[:MAX_MODEL_NAME])


def _from_outline(call: Call, logged: Any, api: Api | None) -> Prompt | None:
    if resolve(logged, "/rules") != RULES:
        return None
    key_id, shape = logged.get("key_id"), logged.get("shape")
    try:
        dump(shape, sort=True)
    except InputError:
        shape = None
    if not isinstance(key_id, str) or not isinstance(shape, dict | str):
        raise BadBlocks("the record's outline is damaged")
    if not (api := api or api_of(shape, call.url)) or not isinstance(shape, dict):
        return None
    body = as_body(shape, api.prompt.in_order | api.prompt.ordered_stubs)
    return _with_logged_headers(cut(api, body, call.url, call.headers, key_id), call)


def _with_logged_headers(prompt: Prompt, call: Call) -> Prompt:
    """A record has only their digest."""
    headers = resolve(call.blocks, "/caching/headers")
    if prompt.caching and isinstance(headers, str):
        prompt.caching = prompt.caching._replace(headers=headers)
    return prompt
