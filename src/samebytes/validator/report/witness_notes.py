"""A witness as a member of a report, and as lines of text."""

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.system.printable import clip, count, visible
from samebytes.targets.secrets import for_display, hidden
from samebytes.validator.conditions import Conditions
from samebytes.validator.report.excerpts import json_text

if TYPE_CHECKING:
    from samebytes.validator.witnesses import Witness

Note = dict[str, Any]

_LONGEST_KEPT = 100_000  # characters
_WIDTH = 200
_RUN = re.compile(r"(.{1,40}?)\1{7,}")
_LINK = re.compile(
    r'\{"(?:name":("(?:[^"\\]|\\.)*"),"digest":"(\w+)"|digest":"(\w+)","name":("(?:[^"\\]|\\.)*"))\}'
)
_FRAGMENT = re.compile(r'\{"source":("(?:[^"\\]|\\.)*"),"content":("(?:[^"\\]|\\.)*")\}')
_COUNTING = re.compile(r'(?:"k?\d+"(?::0|=""),){6,}')
_IDS_SHOWN = 3


def note_of(
    witness: "Witness", ids: list[str], conditions: Conditions, secrets: Sequence[str]
) -> Note:
    def text(value: Any, hide: Sequence[str] = ()) -> str | None:
        if value is None or value is REFUSED:
            return None
        if isinstance(value, dict) and isinstance(value.get("json"), bytes):  # an outline's input
            value = value["json"]
        if not isinstance(value, bytes):
            value = json_text(value)
        return clip(hidden(value.decode(errors="backslashreplace"), hide), _LONGEST_KEPT)

    trial = witness.trial
    sent = conditions.sent(trial.input)
    takes_text = isinstance(sent, bytes)
    outcome = trial.reply.outcome
    # Secrets go first, or the cut could leave the start of one.
    answer = (
        hidden(outcome, secrets)[:_WIDTH]
        if isinstance(outcome, str)
        else text(_json(outcome), secrets)
    )
    return {
        "kind": witness.kind,
        "op": trial.op,
        "input": text(sent),
        "expected": text(
            right_outcome("canonicalize", trial.subject) if takes_text else _json(trial.expected)
        ),
        "wrote": text(witness.wrote, secrets),
        "other": None if witness.other is None else text(conditions.sent(witness.other)),
        "vectors": ids,
        "verdict": trial.verdict,
        "answer": None if trial.reply.failure else answer,
        "detail": for_display(trial.reply.detail, secrets, _WIDTH) or None,
        "after": None if witness.after is None else text(conditions.sent(witness.after)),
        "bytes": _size(sent),
    }


def _size(sent: Input) -> int:
    text = sent if isinstance(sent, bytes) else sent.get("json")
    return len(json.dumps(sent, separators=(",", ":")) if text is None else text)


def _json(outcome: Any) -> Any:
    """Null is a result."""
    return b"null" if outcome is None else outcome


def witness_lines(note: Note) -> list[str]:
    given, wrote, expected = note["input"] or "(empty input)", note["wrote"], note["expected"]
    right = [("should be", expected or "(a refusal)")]
    verb = "It hashed" if note["op"] == "fingerprint" else "It wrote"
    stories = {
        "wrote": [
            (verb, wrote or "(nothing)"),
            ("for", given),
            *(right if expected != given else []),
        ],
        "refused": [("It refused", given), ("saying", note.get("detail"))],
        "collision": [("It gave one fingerprint to", given), ("and to", note["other"])],
        "split": [
            ("It gave two fingerprints to", given),
            ("and to the same value as", note["other"]),
        ],
        "stateful": [
            ("Its answer depends on earlier calls, or on chance, for", given),
            ("It is wrong after", note.get("after")),
        ],
        "wrong": [
            (
                "It answered",
                note.get("answer") or f"nothing ({note.get('verdict')}): {note.get('detail')}",
            ),
            ("for", given),
            *(
                [("whose canonical text is", expected)]
                if note["op"] == "fingerprint" and expected
                else right
            ),
        ],
    }
    rows = [(words, text) for words, text in stories.get(note["kind"], [("For", given)]) if text]
    if wrote is not None and wrote == expected:
        rows = [("It hashed the right text for", given), ("but answered", note.get("answer"))]
    if note["kind"] != "refused" and note.get("answer") is not None and note.get("detail"):
        rows.append(("Note:", note["detail"]))
    width = max(len(words) for words, _ in rows) + 2
    ids = note["vectors"]
    some = ", ".join([*ids[:_IDS_SHOWN], "..."] if len(ids) > _IDS_SHOWN else ids)
    size = f"; the input has {note['bytes']:,} bytes" if note.get("bytes", 0) > 5 * _WIDTH else ""
    return [
        *(words.ljust(width) + _squeezed(text) for words, text in rows),
        f"  ({note['op']}{size}) {count(len(ids), 'failure')} led here: {some}",
    ]


def _squeezed(text: str) -> str:
    """A long run is counted, a link is `name=digest`, and a fragment `source=content`."""
    text = _links_in_short(text)
    if text.startswith('{"fragments":'):
        text = _FRAGMENT.sub(r"\1=\2", text)
    if len(text) > _WIDTH // 3:
        text = _COUNTING.sub(
            lambda run: f"{run[0].split(',')[0]},<{run[0].count(',') - 1:,} more>,", text
        )
        text = _RUN.sub(lambda run: f"<{len(run[0]) // len(run[1]):,} times {run[1]}>", text)
    if len(text) > _WIDTH:  # what matters is at the end, more often than not
        text = f"{text[: _WIDTH // 2]} ... {text[-_WIDTH // 2 :]}"
    return visible(text)


def _links_in_short(text: str) -> str:
    digests = {found[2] or found[3] for found in _LINK.finditer(text)}
    starts = [digest[:6] for digest in digests]

    def short(found: re.Match[str]) -> str:
        digest = found[2] or found[3]
        return f"{found[1] or found[4]}={digest[:6] if starts.count(digest[:6]) == 1 else digest}"

    if text.startswith(('{"current":', '[{"name":', '[{"digest":')):
        text = _LINK.sub(short, text)
    # Both comparisons begin by dropping that link.
    return re.sub(r',"prefix"=\w+\]', "]", text) if text.startswith('{"current":') else text
