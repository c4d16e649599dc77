"""Token counts and embeddings, which go to a provider but ask no model for an answer."""

import re

_PATH = re.compile(
    "/(embeddings|input_tokens|count_tokens|count-tokens(:rawPredict)?)$"
    "|:(countTokens|computeTokens|embedContent|batchEmbedContents)$"
    "|/models?/[^/]*embed[^/]*(/invoke|:predict)$"
)


def is_auxiliary(url: str | None, model: str | None) -> bool:
    """The path decides. Without one, only a model's name can show an embedding."""
    if url:
        return _PATH.search(url.rstrip("/")[-1000:]) is not None
    return "embed" in (model or "")
