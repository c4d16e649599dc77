"""What a Converse response says of itself."""

from samebytes.providers.bedrock.frames import Frames
from samebytes.providers.common.responses import ResponseShape

SHAPE = ResponseShape(
    model=("/trace/promptRouter/invokedModelId",),
    id=(),
    usage=("/usage",),
    cached_tokens="/cacheReadInputTokens",
    input_tokens=("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"),
    written_tokens="/cacheWriteInputTokens",
    omits_zero=True,
    framings={b"\0": Frames},  # a frame begins with its length, in four bytes
)
