"""What a generateContent response says of itself."""

from samebytes.providers.common.responses import ResponseShape

SHAPE = ResponseShape(
    model=("/modelVersion",),
    id=("/responseId",),
    usage=("/usageMetadata",),
    cached_tokens="/cachedContentTokenCount",
    input_tokens=("promptTokenCount",),
    omits_zero=True,
)
