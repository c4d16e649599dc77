"""Fingerprints that have the right digest, and only spell it otherwise."""

import base64
from collections.abc import Iterable

from samebytes.validator.trials import Judge, Trial


def is_misspelt(trial: Trial) -> bool:
    answer, right = trial.reply.outcome, trial.expected
    if trial.op != "fingerprint" or not (isinstance(answer, str) and isinstance(right, str)):
        return False
    return trial.failed and any(spelt in answer.lower() for spelt in map(str.lower, _bare(right)))


def spelling_notices(judge: Judge, trials: Iterable[Trial]) -> list[str]:
    trial = next(filter(is_misspelt, trials), None)
    if trial is None or judge.conditions.digest:
        return []
    notice = (
        "It gave the right digest in the wrong spelling: a fingerprint is sha256: and 64 digits of"
        " lower-case hex."
    )
    options = dict(zip(_bare(trial.expected), ("hex", "base64"), strict=True))
    if option := options.get(trial.reply.outcome):
        notice += f" If that is on purpose, use --digest {option}."
    return [notice]


def _bare(fingerprint: str) -> tuple[str, str]:
    digits = fingerprint.removeprefix("sha256:")
    return digits, base64.b64encode(bytes.fromhex(digits)).decode()
