"""A run's records in a form to commit: the same bytes whenever the requests are the same."""

import json
from pathlib import Path
from typing import Any

from samebytes.drift.options import Options
from samebytes.drift.request import Request
from samebytes.system.problem import Problem
from samebytes.system.reading import json_lines, label
from samebytes.system.writing import write_file

_FIXED = ["request_fp", "template_version", "requested_model", "response_model"]
_OPTIONAL = {"case", "url", "refused", "blocks", "outline", "body", "baseline"}


def _baseline_record(line: bytes) -> dict[str, Any] | None:
    """The record, if it has nothing that `--update` would drop."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict) or not record.keys() <= {*_FIXED, *_OPTIONAL}:
        return None
    if "baseline" in record:
        return record
    # A line of 1.1's does not say that it is one, and is known by its spelling.
    is_spelled_so = json.dumps(record) == line.decode("utf-8-sig") and list(record)[:4] == _FIXED
    return record if is_spelled_so and "://" not in str(record.get("url")) else None


def _is_marked(path: str) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return "baseline" in (_baseline_record(file.readline(2**24).rstrip()) or ())


class Baseline:
    def __init__(self, path: str, keep_body: bool) -> None:
        self._path = Path(path)
        self.keep_body = keep_body
        self.calls = self.without_body = 0
        self._lines: list[tuple[str, int, str]] = []

    def refuse_to_replace_a_log(self, new: str) -> None:
        """Two logs in the wrong order must not cost a recording."""
        if not self._path.exists():
            return
        name, new_is_baseline = label(self._path), _is_marked(new)
        for _, line in json_lines(self._path):
            record = _baseline_record(line)
            if record is None or (new_is_baseline and "baseline" not in record):
                raise Problem(
                    f"{name} is not a baseline, and --update would write over it; "
                    "name the baseline first, or delete that file"
                )
            if "body" in record and not self.keep_body:
                raise Problem(f"{name} holds bodies; give --keep-body, or delete that file")

    def keeps_text(self, request: Request) -> bool:
        return self.keep_body or request.key_id is not None

    def add(self, request: Request, text: bytes | None, options: Options) -> None:
        prompt = request.older_prompt or request.prompt
        record: dict[str, Any] = {
            "request_fp": request.logged or request.hashed,
            "template_version": request.template_version,
            "requested_model": request.requested_model,
            "response_model": request.response_model,
        }
        optional = {
            "case": request.case,
            "url": request.url or None,
            "refused": request.refused,
            "blocks": prompt.stored() if prompt and not request.key_id else None,
            "outline": json.loads(text) if text and request.key_id else None,
            "body": text.decode() if text and self.keep_body and not request.key_id else None,
            "baseline": options.stored(),
        }
        record |= {name: value for name, value in optional.items() if value is not None}
        self.calls += 1
        self.without_body += "body" not in record
        # By length, a conversation's turns stay in their order.
        length = len(prompt.prefix) if prompt else 0
        self._lines.append((request.case or "", length, json.dumps(record)))

    def write(self) -> bool:
        """Whether the file changed. A checkout's line ends are no change."""
        lines = [line.encode() for *_, line in sorted(self._lines)]
        is_same = self._path.exists() and self._path.read_bytes().splitlines() == lines
        if not is_same:
            write_file(self._path, b"\n".join([*lines, b""]), private=self.keep_body)
        elif self.keep_body:
            self._path.chmod(0o600)
        return not is_same
