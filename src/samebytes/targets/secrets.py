"""Keeping the secrets of a command line or a URL out of reports."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import PurePath

from samebytes.system.printable import clip, visible

_NAMES_A_SECRET = re.compile("key|token|secret|pass|auth|credential|^-H$|header", re.IGNORECASE)


def name_of(command: Sequence[str]) -> str:
    """The program and its script, for a report. Any other word may be a secret."""
    words = [word for word in command if "=" not in word]
    if command[0] == "env" and words[1:] and not words[1].startswith("-"):
        del words[0]
    scripts = [word for word in words[1:2] if os.path.exists(word)]  # noqa: PTH110 - never raises
    return " ".join(PurePath(word).name or word for word in words[:1] + scripts)


def secrets_in(command: Sequence[str]) -> tuple[str, ...]:
    """The values in `TOKEN=...`, `--api-key ...` and the like."""
    named = [word.partition("=")[::2] for word in command if " " not in word.partition("=")[0]]
    named += [(option, value) for option, value in pairwise(command) if option.startswith("-")]
    # A short value is a switch, as in `--sort-keys true`.
    return spellings(v for name, v in named if _NAMES_A_SECRET.search(name) and len(v) > 5)


def spellings(secrets: Iterable[str]) -> tuple[str, ...]:
    """How a target might echo these: whole, the part after `Bearer`, or escaped in JSON."""
    parts = {part for secret in secrets for part in (secret, secret.rpartition(" ")[2])}
    escaped = {json.dumps(part)[1:-1] for part in parts}
    found = parts | escaped | {part.replace("/", "\\/") for part in escaped}
    # Anything shorter turns up in every hash by chance.
    return tuple(sorted((text for text in found if len(text) > 3), key=len, reverse=True))


def hidden(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "[hidden]")
    return text


def for_display(text: str, secrets: Iterable[str] = (), width: int = 700) -> str:
    # Secrets go first, or the cut could leave the start of one.
    return clip(visible(hidden(text, secrets)[: width + 1]), width)
