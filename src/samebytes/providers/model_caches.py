"""Which rules of caching hold for a model."""

import re
from functools import lru_cache

from samebytes.providers import APIS
from samebytes.providers.common.caching import ModelCache

OWN_HOSTS = ["api.anthropic.com", "generativelanguage.googleapis.com", "api.openai.com"]
_CACHES = [cache for api in APIS.values() for cache in api.caching.models]


LOWEST_MINIMUM = min(cache.minimum for cache in _CACHES if cache.minimum)


@lru_cache(maxsize=256)
def cache_of(host: str | None, model: str | None) -> ModelCache:
    """For a model that no table knows, a row that claims nothing."""
    name = f"{host} {model}".lower()
    return next((cache for cache in _CACHES if re.search(cache.pattern, name)), ModelCache(""))
