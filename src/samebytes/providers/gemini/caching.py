"""Gemini's implicit cache. docs/reference/cache.md has the sources."""

from samebytes.providers.common.caching import CacheRules, ModelCache

_CACHES = (
    ModelCache(r"gemini-2\.5", 2048, step=2048),
    ModelCache(r"gemini-[34]", 4096, step=4096),
)


CACHING = CacheRules(models=_CACHES)
