"""Reads the model and the token counts that a response names, as its bytes pass by."""

import json
import struct
from base64 import b64decode
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from typing import Any

MODELS = (
    "model",
    "message.model",  # Anthropic's first event
    "content_block.to.model",  # Anthropic's fallback
    "response.model",  # OpenAI Responses' events
    "modelVersion",  # Gemini
    "trace.promptRouter.invokedModelId",  # Bedrock's Converse
)
USAGES = ("usage", "message.usage", "response.usage", "usageMetadata")


class WholeText:
    def __init__(self) -> None:
        self._held = bytearray()

    def feed(self, chunk: bytes) -> Iterable[bytes]:
        self._held += chunk
        return ()

    def end(self) -> Iterable[bytes]:
        return [bytes(self._held)]


class ServerSentEvents:
    """By the rules of WHATWG's HTML standard, but that an unfinished last event counts too."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._data: list[bytearray] = []
        self._after_cr = False

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        rest = chunk.removeprefix(b"\n") if self._after_cr else chunk
        self._after_cr = chunk.endswith(b"\r")
        for piece in rest.splitlines(keepends=True):
            self._line += piece
            if piece.endswith((b"\r", b"\n")):
                line = self._line.rstrip(b"\r\n").removeprefix(BOM_UTF8)
                self._line.clear()
                if line.startswith(b"data:"):
                    self._data.append(line.removeprefix(b"data:"))
                elif not line:
                    yield b"\n".join(self._data)
                    self._data.clear()

    def end(self) -> Iterable[bytes]:
        return self.feed(b"\n\n")


class AwsEventStream:
    """Bedrock's frames: the length, the headers' length, a checksum, headers, JSON, a checksum."""

    def __init__(self) -> None:
        self._held = bytearray()

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        self._held += chunk
        while len(self._held) >= 16:
            length, headers = struct.unpack_from(">II", self._held)
            if not 16 <= length <= len(self._held):
                return
            text = bytes(self._held[12 + headers : length - 4])
            del self._held[:length]
            try:  # InvokeModel wraps the model's own events.
                yield b64decode(at(parse(text), "bytes"))
            except (TypeError, ValueError):
                yield text

    def end(self) -> Iterable[bytes]:
        return ()


# Each cuts a response into JSON texts, and holds only the one that is unfinished.
FRAMINGS: dict[str, type[WholeText | ServerSentEvents | AwsEventStream]] = {
    "application/json": WholeText,
    "text/event-stream": ServerSentEvents,
    "application/vnd.amazon.eventstream": AwsEventStream,
}


class Reply:
    def __init__(self, media_types: Iterable[str] = FRAMINGS) -> None:
        """Where the type is not known each framing is tried, and only the right one finds JSON."""
        self.model: str | None = None
        self.usage: dict[str, Any] = {}
        self._framings = [FRAMINGS[name]() for name in media_types if name in FRAMINGS]

    def feed(self, chunk: bytes) -> None:
        for framing in self._framings:
            self._read(framing.feed(chunk))

    def end(self) -> None:
        for framing in self._framings:
            self._read(framing.end())

    def _read(self, texts: Iterable[bytes]) -> None:
        for text in texts:
            if b'"model' in text or b'"usage' in text:  # most events of a stream have neither
                value = parse(text)
                # Without alt=sse, Gemini streams one array of events.
                for event in value if isinstance(value, list) else [value]:
                    self._note(event)

    def _note(self, event: object) -> None:
        for path in MODELS:
            if (model := at(event, path)) and isinstance(model, str):
                self.model = model
        for path in USAGES:
            if isinstance(usage := at(event, path), dict):
                self.usage |= {name: tokens for name, tokens in usage.items() if tokens is not None}


def parse(text: bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):  # such as an event that was cut off
        return None


def at(value: object, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value
