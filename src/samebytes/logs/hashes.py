"""Telling a logged hash, right or wrong, from other text, such as `undefined` or a prompt."""

import re

# 32 random bytes have both cases in plenty, one alphabet and a spare two bits, as words do not.
_BASE64 = (
    r"(?!sk[-_])(?=(?:[^A-Z]*+[A-Z]){8})(?=(?:[^a-z]*+[a-z]){8})(?!(?:[^-_+/]*+[-_+/]){8})"
    r"(?:[\w-]{42}|[A-Za-z0-9+/]{42})[AEIMQUYcgkosw048]=?"
)
# Hex or base64, perhaps with an algorithm's name before it and what sha256sum prints after it.
DIGEST = re.compile(
    rf"(?a)(?i:(sha|md|blake)[\w-]{{1,6}}[:=-])?([0-9a-fA-F]{{8,128}}|{_BASE64})( +-)?\s{{0,2}}"
)


def is_hash(text: str) -> bool:
    """All zeros is a value that was never set."""
    found = DIGEST.fullmatch(text)
    return found is not None and set(found[2]) != {"0"}
