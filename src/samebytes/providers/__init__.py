"""The APIs that samebytes knows, a folder for each provider, and how to tell a call's API."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter
from typing import Any
from urllib.parse import unquote

from samebytes.providers import anthropic, bedrock, gemini, openai
from samebytes.providers.common.api import Api
from samebytes.providers.common.splitting import Body

APIS: dict[str, Api] = {
    api.name: api
    for api in (anthropic.MESSAGES, bedrock.CONVERSE, gemini.GEMINI, openai.CHAT, openai.RESPONSES)
}


# The ends of the paths of token counts and embeddings.
_NO_MODEL_CALL = re.compile(
    "(/input_tokens|/count[-_]tokens|/count-tokens:rawPredict|:(count|compute)Tokens|/tokenize"
    "|/embed|/embeddings|:embedContent|:batchEmbedContents|embed[^/]{0,99}(/invoke|:predict))$"
)


_BODY_MEMBERS = {name for api in APIS.values() for name in api.recognition.body_members}
_RETRY_HEADERS = {api.recognition.retry_header for api in APIS.values()}


_MAX_PATH = 8192  # the patterns look at its end, and would be slow on megabytes


def api_of(body: Any, url: str | None) -> Api | None:
    """The URL decides. A body without one, or behind a gateway's own path, is told by its looks."""
    if not isinstance(body, dict):
        return None
    if (by_path := _apis_at(path_of(url))) is not None:
        return next(iter(by_path), None)
    scores = [(api.recognition.resemblance(body), api) for api in APIS.values()]
    score, likeliest = max(scores, key=itemgetter(0))
    return likeliest if score else None


@lru_cache(maxsize=64)
def _apis_at(path: str) -> list[Api] | None:
    """None for a path that says nothing."""
    if any(api.recognition.other_paths.search(path) for api in APIS.values()):
        return []
    return [api for api in APIS.values() if api.recognition.path.search(path)] or None


def is_model_call(url: str | None) -> bool:
    """False for a token count or an embedding, which a service need not log."""
    return not _NO_MODEL_CALL.search(path_of(url))


def is_request(value: Body) -> bool:
    return not _BODY_MEMBERS.isdisjoint(value)


def is_response(value: Body) -> bool:
    return any(api.recognition.is_response(value) for api in APIS.values())


def requested_model(body: Any, url: str | None = None) -> str | None:
    if isinstance(body, dict):
        for api in APIS.values():
            if isinstance(model := body.get(api.recognition.model_member), str):
                return model
    return model_in_url(url)


@lru_cache(maxsize=16)
def model_in_url(url: str | None) -> str | None:
    path = path_of(url)
    found = (api.recognition.model_in_path.search(path) for api in APIS.values())
    return next((unquote(model[1]) for model in found if model), None)


def attempt_in(headers: Iterable[tuple[str, str]]) -> int:
    """Which attempt a request is, counted from 1, as its SDK says."""
    for name, value in headers:
        if name.lower() in _RETRY_HEADERS and value.isdecimal() and len(value) < 10:
            return int(value) + 1
    return 1


def path_of(url: str | None) -> str:
    """With its host, which no pattern minds."""
    return (url or "").partition("?")[0].rstrip("/")[-_MAX_PATH:]
