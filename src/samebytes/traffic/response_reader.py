"""The model and the token counts that a response names, from JSON or from an event stream."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import orjson

from samebytes.files.pointers import resolve, steps_of
from samebytes.traffic.providers import APIS

MAX_HELD_BYTES = 32 * 2**20
_MODELS = list(dict.fromkeys(pointer for api in APIS.values() for pointer in api.response_model))
_USAGES = list(dict.fromkeys(pointer for api in APIS.values() for pointer in api.usage))
# Most events of a stream have none of these, and need no parsing.
_TELLING_NAMES = {f'"{steps_of(pointer)[-1]}"'.encode() for pointer in _MODELS + _USAGES}


class ResponseReader:
    """Takes a response's body piece by piece. Of a stream it holds only the current event."""

    def __init__(self) -> None:
        self.model: str | None = None
        self.usage: dict[str, Any] = {}
        self._held = bytearray()
        self._data: list[bytearray] = []
        self._room = MAX_HELD_BYTES

    def feed(self, piece: bytes) -> None:
        self._room -= len(piece)
        if self._room < 0:
            self._held.clear()
            self._data.clear()
            return
        self._held += piece if self._held else piece.lstrip(b" \t")
        if b"\n" in piece and not self._held.startswith(b"{"):
            self._read_lines()

    def end(self) -> None:
        if self._held.startswith(b"{"):
            self._read_json(self._held)
        else:
            self._held += b"\n\n"
            self._read_lines()
        self._held.clear()

    def note(self, document: object) -> None:
        """Take what one whole response, or one event of a stream, says."""
        for pointer in _MODELS:
            if isinstance(model := resolve(document, pointer), str) and model:
                self.model = model
        for pointer in _USAGES:
            if isinstance(usage := resolve(document, pointer), Mapping):
                self.usage |= {name: tokens for name, tokens in usage.items() if tokens is not None}

    def _read_lines(self) -> None:
        if self._held.lstrip().startswith(b"{"):  # some hosts send blank lines while they work
            self._held = self._held.lstrip()
            return
        *lines, self._held = self._held.split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                self._data.append(line[5:])
            elif not line.strip():
                self._read_json(bytearray(b"\n").join(self._data))
                self._data.clear()
                self._room = MAX_HELD_BYTES

    def _read_json(self, text: bytearray) -> None:
        if any(name in text for name in _TELLING_NAMES):
            with suppress(orjson.JSONDecodeError):  # such as an event that was cut off
                self.note(orjson.loads(text))


def read_response(response: object) -> ResponseReader:
    """From a whole response: its text, its bytes, or its parsed JSON."""
    reader = ResponseReader()
    if isinstance(response, str):
        response = response.encode(errors="replace")
    if isinstance(response, bytes):
        reader.feed(response)
        reader.end()
    else:
        reader.note(response)
    return reader
