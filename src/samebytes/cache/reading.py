"""A log's calls as prompts, in the order sent, and in one form so that they compare."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from samebytes.cache.sent_prompt import SentPrompt
from samebytes.cache.time_order import in_time_order
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader, where
from samebytes.prompts.blocks import MAX_MODEL_NAME, host_of
from samebytes.prompts.digested_prompt import Prompt
from samebytes.prompts.logged_blocks import BadBlocks, outlined_prompt_of, prompt_of
from samebytes.prompts.versions import API_BY_RULES
from samebytes.providers import model_in_url
from samebytes.providers.common.api import Api
from samebytes.providers.model_caches import cache_of
from samebytes.providers.token_counts import Tokens, counts_in
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem

_LOOK_AHEAD = 100  # calls


class Unjudged(NamedTuple):
    reason: str
    tokens: Tokens


def has_failed(call: Call) -> bool:
    """Status 0 is a HAR file's for a call that got no answer."""
    return call.failed or call.status == 0 or (call.status or 0) >= 400


def sent_prompts(
    calls: Iterable[Call], reader: Reader, api: Api | None
) -> Iterator[tuple[Call, SentPrompt | Unjudged]]:
    """Once the log shows a call with only an outline, every call is read as one if it can be."""
    calls = in_time_order(calls)
    first = list(islice(calls, _LOOK_AHEAD))
    as_outlines, key_id = any(map(_has_only_an_outline, first)), None
    for call in chain(first, calls):
        as_outlines = as_outlines or _has_only_an_outline(call)
        tokens = counts_in(call.usage)
        try:
            body = call.body_value() if call.has_true_body else None
            prompt = outlined_prompt_of(call, body, api) if as_outlines else None
            prompt = prompt or prompt_of(call, body, api)
        except InputError as error:
            reader.reject_body(call, error.code)
            yield call, Unjudged("bad-body", tokens)
        except BadBlocks as damage:
            reader.reject(call, str(damage))
            yield call, Unjudged("bad-body", tokens)
        else:
            if prompt and prompt.key_id and prompt.key_id != (key_id := key_id or prompt.key_id):
                raise Problem(
                    f"{where(call.place())}: this call is outlined under another key than those"
                    " before it, so they cannot be compared; give one key's calls at a time"
                )
            yield call, _as_sent(call, prompt, tokens) if prompt else Unjudged(_lack(call), tokens)


def _has_only_an_outline(call: Call) -> bool:
    return call.outline is not None and call.blocks is None and not call.has_true_body


def _lack(call: Call) -> str:
    return "no-rules" if call.has_true_body or call.outline else call.altered or "no-body"


def _as_sent(call: Call, prompt: Prompt, tokens: Tokens) -> SentPrompt:
    host, time = host_of(call.url), call.time.timestamp() if call.time else None
    model = prompt.caching.model if prompt.caching else model_in_url(call.url)
    cache = cache_of(host, model, (call.response_model or "")[:MAX_MODEL_NAME])
    sent = SentPrompt(prompt, host, time, tokens, cache, has_failed(call))
    if prompt.source is not None:
        rules = API_BY_RULES[prompt.rules].caching
        sent.clues = rules.clues(prompt.source)
        refused = rules.refused_marker(prompt.source)
        sent.refused_marker = next((b for b in prompt.prefix if b.pointer == refused), None)
    return sent
