"""A witness as a member of a report, and as lines of text."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.system.printable import clip, count, visible
from samebytes.targets.secrets import for_display, hidden
from samebytes.validator.conditions import Conditions
from samebytes.validator.report.excerpts import json_text, text_of

if TYPE_CHECKING:
    from samebytes.validator.witnesses import Witness

Note = dict[str, Any]

_LONGEST_KEPT = 100_000  # characters
_WIDTH = 200
_RUN = re.compile(r"(.{1,40}?)\1{7,}")
_LINK = re.compile(r'\{"name":("(?:[^"\\]|\\.)*"),"digest":"(\w{64})"\}')
_IDS_SHOWN = 3


def note_of(
    witness: "Witness", ids: list[str], conditions: Conditions, secrets: Sequence[str]
) -> Note:
    def text(value: Any, hide: Sequence[str] = ()) -> str | None:
        if value is REFUSED:
            return None
        data = value if isinstance(value, bytes) else json_text(value)
        return clip(hidden(data.decode(errors="backslashreplace"), hide), _LONGEST_KEPT)

    def sent(given: Input | None) -> str | None:
        return None if given is None else text(text_of(conditions.sent(given)))

    trial, outcome = witness.trial, witness.trial.reply.outcome
    is_text = isinstance(trial.subject, bytes)
    # Secrets go first, or the cut could leave the start of one.
    answer = (
        hidden(outcome, secrets)[:_WIDTH] if isinstance(outcome, str) else text(outcome, secrets)
    )
    return {
        "kind": witness.kind,
        "op": trial.op,
        "input": sent(trial.input),
        "expected": text(
            right_outcome("canonicalize", trial.subject) if is_text else trial.expected
        ),
        "wrote": None if witness.wrote is None else text(witness.wrote, secrets),
        "other": sent(witness.other),
        "vectors": ids,
        "verdict": trial.verdict,
        "answer": None if trial.reply.failure else answer,
        "detail": for_display(trial.reply.detail, secrets, _WIDTH) or None,
        "after": sent(witness.after),
        "bytes": len(text_of(conditions.sent(trial.input))),
    }


def witness_lines(note: Note) -> list[str]:
    rows = [(words, text) for words, text in _rows(note) if text]
    if note["kind"] != "refused" and note["answer"] is not None and note["detail"]:
        rows.append(("Note:", note["detail"]))
    width = max(len(words) for words, _ in rows) + 2
    ids = note["vectors"]
    some = ", ".join([*ids[:_IDS_SHOWN], "..."] if len(ids) > _IDS_SHOWN else ids)
    size = f"; the input has {note['bytes']:,} bytes" if note["bytes"] > 5 * _WIDTH else ""
    return [
        *(words.ljust(width) + _shortened(text) for words, text in rows),
        f"  ({note['op']}{size}) {count(len(ids), 'failure')} led here: {some}",
    ]


def _rows(note: Note) -> list[tuple[str, str | None]]:
    given, wrote, expected = note["input"] or "(empty input)", note["wrote"], note["expected"]
    is_hash = note["op"] == "fingerprint"
    right = ("should be", expected or "(a refusal)")
    match note["kind"]:
        case "wrote" if wrote == expected:
            return [("It hashed the right text for", given), ("but answered", note["answer"])]
        case "wrote":
            rows = [("It hashed" if is_hash else "It wrote", wrote or "(nothing)"), ("for", given)]
            return [*rows] if expected == given else [*rows, right]
        case "refused":
            return [("It refused", given), ("saying", note["detail"])]
        case "collision":
            return [("It gave one fingerprint to", given), ("and to", note["other"])]
        case "split":
            return [
                ("It gave two fingerprints to", given),
                ("and to the same value as", note["other"]),
            ]
        case "stateful":
            depends = "Its answer depends on earlier calls, or on chance, for"
            return [(depends, given), ("It is wrong after", note["after"])]
    answer = note["answer"] or f"nothing ({note['verdict']}): {note['detail']}"
    last = ("whose canonical text is", expected) if is_hash and expected else right
    return [("It answered", answer), ("for", given), last]


def _shortened(text: str) -> str:
    """A link of a chain becomes `name=digest`, and a long run is counted."""
    digests = {link[2] for link in _LINK.finditer(text)}
    digits = 6 if len({digest[:6] for digest in digests}) == len(digests) else 64
    text = _LINK.sub(lambda link: f"{link[1]}={link[2][:digits]}", text)
    if text.startswith('{"current":'):  # both comparisons begin by dropping this link
        text = re.sub(r',"prefix"=\w+\]', "]", text)
    if len(text) > _WIDTH // 3:
        text = _RUN.sub(lambda run: f"<{len(run[0]) // len(run[1]):,} times {run[1]}>", text)
    if len(text) > _WIDTH:  # what matters is at the end, more often than not
        text = f"{text[: _WIDTH // 2]} ... {text[-_WIDTH // 2 :]}"
    return visible(text)
