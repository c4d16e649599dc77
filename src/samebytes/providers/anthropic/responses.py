"""What a Messages response says of itself."""

from samebytes.providers.common.responses import ResponseShape

SHAPE = ResponseShape(
    model=("/model", "/message/model", "/content_block/to/model"),
    id=("/id", "/message/id"),
    usage=("/usage", "/message/usage"),
    cached_tokens="/cache_read_input_tokens",
    input_tokens=("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
    written_tokens="/cache_creation_input_tokens",
)
