"""The APIs that the traffic tools know. Each file here is one provider, and lists its `APIS`."""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from samebytes.files.pointers import resolve
from samebytes.traffic.providers.common.api import Api, Body

APIS: dict[str, Api] = {
    api.name: api
    for module in iter_modules(__path__)
    if not module.ispkg
    for api in import_module(f"{__name__}.{module.name}").APIS
}
_BODY_MEMBERS = frozenset().union(*(api.body_members for api in APIS.values()))
_RETRY_HEADERS = {api.retry_header for api in APIS.values()}
# For a message about an object that has none of them.
USUAL_BODY_MEMBERS = "model, messages or input"


def api_of(body: Any, url: str | None) -> Api | None:
    """The URL decides. A body without one, or behind a gateway's own path, is told by its looks."""
    if not isinstance(body, dict):
        return None
    path = (url or "").rstrip("/")
    for api in APIS.values():
        if api.path.search(path) and not api.other_paths.search(path):
            return api
    if any(api.other_paths.search(path) for api in APIS.values()):
        return None
    likeliest = max(APIS.values(), key=lambda api: api.resemblance(body))
    return likeliest if likeliest.resemblance(body) else None


def is_request(value: Body) -> bool:
    return not _BODY_MEMBERS.isdisjoint(value)


def is_response(value: Body) -> bool:
    return any(api.is_response(value) for api in APIS.values())


def requested_model(body: Any) -> str | None:
    named = (resolve(body, f"/{api.model_member}") for api in APIS.values())
    return next((model for model in named if isinstance(model, str)), None)


def attempt_in(headers: Iterable[tuple[str, str]]) -> int:
    """Which attempt a request is, counted from 1, as its SDK says."""
    for name, value in headers:
        if name.lower() in _RETRY_HEADERS and value.isdecimal() and len(value) < 10:
            return int(value) + 1
    return 1


def tokens_in(usage: Any) -> tuple[int | None, int | None]:
    """How many of the prompt's tokens were read from the cache, and how many it had in all."""
    for api in APIS.values():
        cached = resolve(usage, api.cached_tokens)
        if type(cached) is int:
            counts = [usage[name] for name in api.input_tokens if type(usage.get(name)) is int]
            return cached, sum(counts) if api.input_tokens[0] in usage else None
    return None, None
