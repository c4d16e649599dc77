"""A logged call's blocks, from its body or from its record."""

from samebytes.logs.call import Call
from samebytes.prompts.blocks import MAX_MODEL_NAME, cut
from samebytes.prompts.digested_prompt import Prompt, restore
from samebytes.prompts.versions import API_BY_RULES, corrected
from samebytes.providers import api_of
from samebytes.providers.common.api import Api
from samebytes.values.exact_json import dump
from samebytes.values.pointers import resolve


class BadBlocks(Exception):
    """A record's `blocks` is not as the rules that it names would have written it."""


def prompt_of(call: Call, body: object, api: Api | None = None) -> Prompt | None:
    """From the body where there is one, since today's rules may be better than the record's."""
    if call.has_true_body:
        dump(body, sort=True)  # an InputError if the spec refuses it, whatever its API
        api = api or api_of(body, call.url)
        if api and isinstance(body, dict):
            prompt = cut(api, body, call.url, call.headers)
            # A record has only their digest.
            headers = resolve(call.blocks, "/caching/headers") if call.blocks else None
            if prompt.caching and isinstance(headers, str):
                prompt.caching = prompt.caching._replace(headers=headers)
            return prompt
    try:
        prompt = restore(call.blocks)
    except ValueError:
        if str(resolve(call.blocks, "/rules")) in API_BY_RULES:
            raise BadBlocks("the record's blocks are damaged") from None
        return None
    return corrected(prompt, call.url, (call.response_model or "")[:MAX_MODEL_NAME])


outline_of = prompt_of  # until drift has moved
