"""What a Converse response says of itself."""

from samebytes.providers.bedrock.frames import Frames
from samebytes.providers.common.responses import CountNames, ResponseShape


def _counts(read: str, written: str) -> CountNames:
    return CountNames(read, ("/inputTokens", read, written), written, omits_zero=True)


SHAPE = ResponseShape(
    model=("/trace/promptRouter/invokedModelId",),
    id=(),
    usage=("/usage",),
    counts=(
        _counts("/cacheReadInputTokens", "/cacheWriteInputTokens"),
        _counts("/cacheReadInputTokenCount", "/cacheWriteInputTokenCount"),  # Nova's InvokeModel
    ),
    framings={b"\0": Frames},  # a frame begins with its length, in four bytes
)
