"""Which rules of caching hold for a model."""

import re
from functools import lru_cache

from samebytes.providers import APIS
from samebytes.providers.common.caching import ModelCache

OWN_HOSTS = ["api.anthropic.com", "generativelanguage.googleapis.com", "api.openai.com"]
# Services that are paid by the token. Any other host is taken for a server of the user's own.
_SERVICES = (
    ".anthropic.com", ".openai.com", ".googleapis.com", ".amazonaws.com", ".azure.com",
    ".openrouter.ai", ".groq.com", ".deepseek.com", ".mistral.ai", ".x.ai", ".together.xyz",
    ".fireworks.ai", ".cerebras.ai", ".vercel.sh", ".huggingface.co",
)  # fmt: skip
_CACHES = [cache for api in APIS.values() for cache in api.caching.models]
_UNKNOWN = ModelCache("")
# Such servers have no minimum. This one only keeps a few shared words from counting as a loss.
_SELF_HOSTED = ModelCache("", minimum=64, step=32, tokens_a_digit=1, is_self_hosted=True)
LOWEST_MINIMUM = min(cache.minimum for cache in _CACHES if cache.minimum)
# By pointer, what to do where a marker belongs and cannot stand.
MARKER_ADVICE = {at: text for api in APIS.values() for at, text in api.caching.unmarkable.items()}


@lru_cache(maxsize=256)
def cache_of(host: str | None, model: str | None, response_model: str | None = None) -> ModelCache:
    """The response's model decides where the requested name is a deployment's or a profile's."""
    rows = [row for name in (model, response_model) if (row := _row_for(f"{host} {name}".lower()))]
    if rows:
        return next((row for row in rows if row.minimum), rows[0])
    return _UNKNOWN if host is None or is_service(host) else _SELF_HOSTED


def is_service(host: str | None) -> bool:
    return f".{host}".endswith(_SERVICES)


def _row_for(name: str) -> ModelCache | None:
    for row in _CACHES:
        found = re.search(row.pattern, name)
        if found and tuple(int(number or 0) for number in found.groups()) >= row.since:
            return row
    return None
