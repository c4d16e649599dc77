"""The APIs that the traffic tools know. Each file here is one provider, and lists its `APIS`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple
from urllib.parse import unquote

from samebytes.providers import anthropic, bedrock, gemini, openai
from samebytes.providers.common.api import Api, Body
from samebytes.providers.common.caching import ModelCache
from samebytes.providers.common.wire import Asked, StandIn
from samebytes.providers.endpoints import ENDPOINTS as ENDPOINTS
from samebytes.values.pointers import resolve

APIS: dict[str, Api] = {
    api.name: api for provider in (anthropic, bedrock, gemini, openai) for api in provider.APIS
}
OWN_HOSTS = ["api.anthropic.com", "generativelanguage.googleapis.com", "api.openai.com"]
# The ends of the paths of token counts and embeddings.
_NO_MODEL_CALL = re.compile(
    "(/input_tokens|/count[-_]tokens|/count-tokens:rawPredict|:(count|compute)Tokens|/tokenize"
    "|/embed|/embeddings|:embedContent|:batchEmbedContents|embed[^/]{0,99}(/invoke|:predict))$"
)
_BODY_MEMBERS = frozenset().union(*(api.body_members for api in APIS.values()))
_RETRY_HEADERS = {api.retry_header for api in APIS.values()}
# For a message about an object that has none of them.
USUAL_BODY_MEMBERS = "model, messages, input or contents"
_UNNAMED_MODEL = "stand-in"
_MAX_PATH = 8192  # the patterns look at its end, and would be slow on megabytes
_CACHES = [cache for api in APIS.values() for cache in api.caches]
LOWEST_MINIMUM = min(cache.minimum for cache in _CACHES if cache.minimum)


class Tokens(NamedTuple):
    """Of one call's prompt, as its provider counted them."""

    cached: int | None = None
    written: int | None = None
    total: int | None = None


def api_of(body: Any, url: str | None) -> Api | None:
    """The URL decides. A body without one, or behind a gateway's own path, is told by its looks."""
    if not isinstance(body, dict):
        return None
    if (by_path := _apis_at(_path_of(url))) is not None:
        return next(iter(by_path), None)
    scores = [(api.resemblance(body), api) for api in APIS.values()]
    score, likeliest = max(scores, key=itemgetter(0))
    return likeliest if score else None


@lru_cache(maxsize=64)
def _apis_at(path: str) -> list[Api] | None:
    """None for a path that says nothing."""
    if any(api.other_paths.search(path) for api in APIS.values()):
        return []
    return [api for api in APIS.values() if api.path.search(path)] or None


def is_model_call(url: str | None) -> bool:
    """False for a token count or an embedding, which a service need not log."""
    return not _NO_MODEL_CALL.search(_path_of(url))


def is_request(value: Body) -> bool:
    return not _BODY_MEMBERS.isdisjoint(value)


def is_response(value: Body) -> bool:
    return any(api.is_response(value) for api in APIS.values())


def requested_model(body: Any, url: str | None = None) -> str | None:
    if isinstance(body, dict):
        for api in APIS.values():
            if isinstance(model := body.get(api.model_member), str):
                return model
    return model_in_url(url)


@lru_cache(maxsize=16)
def model_in_url(url: str | None) -> str | None:
    path = _path_of(url)
    found = (api.model_in_path.search(path) for api in APIS.values())
    return next((unquote(model[1]) for model in found if model), None)


@lru_cache(maxsize=256)
def cache_of(host: str | None, model: str | None) -> ModelCache:
    """For a model that no table knows, a row that claims nothing."""
    name = f"{host} {model}".lower()
    return next((cache for cache in _CACHES if re.search(cache.pattern, name)), ModelCache(""))


def stand_in(url: str, body: Any) -> StandIn | None:
    """The smallest valid reply to a request, or None if its path is of no API that we know."""
    model = requested_model(body, url) or _UNNAMED_MODEL
    query = url.partition("?")[2]
    asked = Asked(_path_of(url), query, body if isinstance(body, dict) else {}, model)
    for api in APIS.values():
        for ending, reply in api.stand_ins.items():
            if re.search(f"(?:{ending})$", asked.path):
                return reply(asked)
    return None


def attempt_in(headers: Iterable[tuple[str, str]]) -> int:
    """Which attempt a request is, counted from 1, as its SDK says."""
    for name, value in headers:
        if name.lower() in _RETRY_HEADERS and value.isdecimal() and len(value) < 10:
            return int(value) + 1
    return 1


def counts_in(usage: Any) -> Tokens:
    """The API is told by the names, since a gateway may answer in another's."""
    found = Tokens()
    for api in APIS.values() if isinstance(usage, dict) else ():
        if api.input_tokens[0] not in usage and api.cached_tokens.split("/")[1] not in usage:
            continue
        cached = _count(resolve(usage, api.cached_tokens))
        counts = [_count(usage.get(name)) for name in api.input_tokens]
        total = None if counts[0] is None else sum(filter(None, counts))
        if total == 0 and not cached:  # a stand-in's
            continue
        if cached is not None or (api.omits_zero and total is not None):
            written = api.written_tokens and resolve(usage, api.written_tokens)
            return Tokens(cached or 0, _count(written), total)
        found = Tokens(total=found.total or total)
    return found


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**53 else None


def _path_of(url: str | None) -> str:
    """With its host, which no pattern minds."""
    return (url or "").partition("?")[0].rstrip("/")[-_MAX_PATH:]
