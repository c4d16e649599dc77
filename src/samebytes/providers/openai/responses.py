"""What a response of Chat Completions or Responses says of itself."""

from samebytes.providers.common.responses import ResponseShape

CHAT_SHAPE = ResponseShape(
    model=("/model",),
    id=("/id",),
    usage=("/usage",),
    cached_tokens="/prompt_tokens_details/cached_tokens",
    input_tokens=("prompt_tokens",),
    written_tokens="/prompt_tokens_details/cache_write_tokens",
)


RESPONSES_SHAPE = ResponseShape(
    model=("/model", "/response/model"),
    id=("/id", "/response/id"),
    usage=("/usage", "/response/usage"),
    cached_tokens="/input_tokens_details/cached_tokens",
    input_tokens=("input_tokens",),
    written_tokens="/input_tokens_details/cache_write_tokens",
)
