"""Gemini's implicit cache. docs/reference/cache.md has the sources."""

from samebytes.providers.common.caching import CacheRules, ModelCache

_GEMINI = r"gemini-(\d{1,2})(?:\.(\d{1,2}))?(?!\d)"

CACHING = CacheRules(
    models=(
        ModelCache(_GEMINI, since=(3, 0), minimum=4096, step=4096),
        ModelCache(_GEMINI, since=(2, 5), minimum=2048, step=2048),
    )
)
