"""What a response of Chat Completions or Responses says of itself."""

from samebytes.providers.common.responses import CountNames, ResponseShape


def _counts(total: str) -> CountNames:
    details = f"{total}_details"
    return CountNames(f"{details}/cached_tokens", (total,), f"{details}/cache_write_tokens")


CHAT_SHAPE = ResponseShape(
    model=("/model",),
    id=("/id",),
    usage=("/usage", "/x_groq/usage", "/timings"),
    counts=(
        _counts("/prompt_tokens"),
        CountNames("/prompt_cache_hit_tokens", ("/prompt_tokens",)),  # DeepSeek's
        CountNames("/cache_n", ("/prompt_n", "/cache_n")),  # llama.cpp's `timings`
    ),
)
RESPONSES_SHAPE = ResponseShape(
    model=("/model", "/response/model"),
    id=("/id", "/response/id"),
    usage=("/usage", "/response/usage"),
    counts=(_counts("/input_tokens"),),
)
