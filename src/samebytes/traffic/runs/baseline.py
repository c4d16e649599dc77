"""A run's records in a form to commit: the same bytes whenever the requests are the same."""

import json
import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from samebytes.files.problem import Problem
from samebytes.files.reading import label
from samebytes.traffic.logs.call import Call
from samebytes.traffic.providers import requested_model
from samebytes.traffic.runs.request import Opened


class Baseline:
    def __init__(self, path: str, keep_body: bool) -> None:
        self._path = Path(path)
        self._keep_body = keep_body
        self.without_body = 0
        self._lines: list[tuple[str, int, str]] = []

    def checked(self, calls: Iterable[Call]) -> Iterator[Call]:
        """Those of the file as it stands. Two logs in the wrong order must not cost a recording."""
        for call in calls:
            is_record = call.request_fp is not None or call.refused is not None
            if not is_record or any((call.time, call.status, call.usage, call.session, call.entry)):
                raise Problem(
                    f"{call.file} holds more than a baseline does, which --update would drop; "
                    "name the baseline first, or delete that file"
                )
            if call.body is not None and not self._keep_body:
                raise Problem(f"{call.file} holds bodies; give --keep-body, or delete that file")
            yield call

    def add(self, call: Opened) -> None:
        request, outline = call.request, call.logged_outline or call.outline
        record: dict[str, Any] = {
            "request_fp": request.logged or request.hashed,
            "template_version": request.template_version,
            "requested_model": request.requested_model or requested_model(call.body, request.url),
            "response_model": request.response_model,
        }
        optional = {
            "case": request.case,
            "url": request.path or None,  # a host and a port differ from machine to machine
            "refused": request.refused,
            "blocks": outline and outline.stored(),
            "body": call.text.decode() if self._keep_body and call.text else None,
        }
        record |= {name: value for name, value in optional.items() if value is not None}
        self.without_body += "body" not in record
        # By length, a conversation's turns stay in their order.
        length = len(outline.prefix) if outline else 0
        self._lines.append((request.case or "", length, json.dumps(record)))

    def write(self) -> bool:
        """Whether the file changed. A checkout's line ends are no change."""
        lines = [line.encode() for *_, line in sorted(self._lines)]
        path = self._path.resolve()
        mode = 0o600 if self._keep_body else 0o666
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            if path.exists() and path.read_bytes().splitlines() == lines:
                if self._keep_body:
                    path.chmod(mode)
                return False
            with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
                file.writelines(line + b"\n" for line in lines)
            draft.replace(path)
        except OSError as error:
            raise Problem(f"cannot write {label(self._path)}: {error.strerror}") from None
        finally:
            draft.unlink(missing_ok=True)
        return True
