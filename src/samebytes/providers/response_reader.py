"""The model, id and token counts that a response names, from JSON or from any API's stream."""

import codecs
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from samebytes.providers import APIS
from samebytes.providers.common.responses import Framing
from samebytes.values.pointers import resolve, steps_of

MAX_HELD_BYTES = 32 * 2**20
_MODELS = list(dict.fromkeys(chain(*(api.responses.model for api in APIS.values()))))
_IDS = list(dict.fromkeys(chain(*(api.responses.id for api in APIS.values()))))
_USAGES = list(dict.fromkeys(chain(*(api.responses.usage for api in APIS.values()))))
# Most events of a stream have none of these, and need no parsing. An id comes beside one of them.
_WANTED_NAMES = {f'"{steps_of(each)[-1]}"'.encode() for each in (*_MODELS, *_USAGES, "/error")}
_BEFORE_ELEMENT = re.compile(r"\s*[\[,]\s*")


def _finite(spelling: str) -> float | None:
    """`usage` goes into a record, which must stay JSON."""
    return number if math.isfinite(number := float(spelling)) else None


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


class _WholeText:
    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def feed(self, piece: bytes) -> Iterable[bytes]:
        self._pieces.append(piece)
        return ()

    def end(self) -> Iterable[bytes]:
        return [b"".join(self._pieces)]


class _ArrayElements:
    def __init__(self) -> None:
        self._held = bytearray()
        self._try_at = 0

    def feed(self, piece: bytes) -> Iterable[bytes]:
        self._held += piece
        return self.end() if len(self._held) >= self._try_at else ()

    def end(self) -> Iterator[bytes]:
        # Only the elements' bounds are wanted, and in Latin-1 a character is a byte.
        text, end = self._held.decode("latin-1"), 0
        with suppress(ValueError, RecursionError):  # the last one is unfinished
            while before := _BEFORE_ELEMENT.match(text, end):
                end = json.JSONDecoder().raw_decode(text, before.end())[1]
                yield bytes(self._held[before.end() : end])
        del self._held[:end]
        self._try_at = 2 * len(self._held)  # so that a long element is not parsed at every piece


class _ServerSentEvents:
    """The data of each event, by WHATWG's rules. httpx's reader cannot be fed a piece at a time."""

    def __init__(self) -> None:
        self._line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        self._held = bytearray()
        self._data: list[bytearray] = []

    def feed(self, piece: bytes) -> Iterator[bytes]:
        piece = self._line_ends.decode(piece.decode("latin-1")).encode("latin-1")
        self._held += piece
        if b"\n" not in piece:
            return
        *lines, self._held = self._held.split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                self._data.append(line[5:])
            elif not line:
                yield b"\n".join(self._data)
                self._data.clear()

    def end(self) -> Iterator[bytes]:
        return self.feed(b"\n\n")


_FRAMINGS: dict[bytes, Callable[[], Framing]] = {b"{": _WholeText, b"[": _ArrayElements}
_FRAMINGS.update(chain(*(api.responses.framings.items() for api in APIS.values())))


class ResponseReader:
    """Takes a response's body piece by piece. Of a stream it holds only the current event."""

    def __init__(self) -> None:
        self.model: str | None = None
        self.id: str | None = None
        self.usage: dict[str, Any] = {}
        self._has_error = False
        self._framing: Framing | None = None
        self._room = MAX_HELD_BYTES

    @property
    def failed(self) -> bool:
        """A stream can end in an error after its status said 200."""
        return self._has_error and not self.usage

    def feed(self, piece: bytes) -> None:
        self._room -= len(piece)
        if self._room < 0:
            self._framing = None
            return
        if self._framing is None:
            # Some hosts send blank lines while they work.
            if not (piece := piece.lstrip(codecs.BOM_UTF8 + b" \t\r\n")):
                return
            self._framing = _FRAMINGS.get(bytes(piece[:1]), _ServerSentEvents)()
        self._read(self._framing.feed(piece))

    def end(self) -> None:
        if self._framing is not None:
            self._read(self._framing.end())
        self._framing = None

    def note(self, document: object) -> None:
        """Take what one whole response, one event of a stream, or a list of events says."""
        for event in document if isinstance(document, list) else [document]:
            self.model = _text_at(event, _MODELS) or self.model
            self.id = self.id or _text_at(event, _IDS)
            self._has_error |= isinstance(resolve(event, "/error"), dict)
            self._has_error |= resolve(event, "/type") == "error"
            for pointer in _USAGES:
                if isinstance(usage := resolve(event, pointer), Mapping):
                    self.usage |= {name: n for name, n in usage.items() if n is not None}

    def _read(self, texts: Iterable[bytes]) -> None:
        for text in texts:
            self._room = MAX_HELD_BYTES
            if any(name in text for name in _WANTED_NAMES):
                with suppress(ValueError, RecursionError):  # such as an event that was cut off
                    self.note(_DECODER.decode(text.decode(errors="replace")))


def _text_at(event: object, pointers: list[str]) -> str | None:
    found = (resolve(event, pointer) for pointer in pointers)
    return next((text for text in found if isinstance(text, str) and text), None)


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
