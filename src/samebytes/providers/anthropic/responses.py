"""What a Messages response says of itself."""

from samebytes.providers.common.responses import CountNames, ResponseShape

_READ, _WRITTEN = "/cache_read_input_tokens", "/cache_creation_input_tokens"

SHAPE = ResponseShape(
    model=("/model", "/message/model", "/content_block/to/model"),
    id=("/id", "/message/id"),
    usage=("/usage", "/message/usage"),
    counts=(
        CountNames(_READ, ("/input_tokens", _READ, _WRITTEN), _WRITTEN),
        CountNames(_READ, ("/prompt_tokens",), _WRITTEN),  # LiteLLM's
    ),
)
