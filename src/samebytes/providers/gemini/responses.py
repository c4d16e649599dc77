"""What a generateContent response says of itself."""

from samebytes.providers.common.responses import CountNames, ResponseShape

SHAPE = ResponseShape(
    model=("/modelVersion",),
    id=("/responseId",),
    usage=("/usageMetadata",),
    counts=(CountNames("/cachedContentTokenCount", ("/promptTokenCount",), omits_zero=True),),
)
