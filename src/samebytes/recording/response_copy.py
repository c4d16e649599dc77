"""Reading a response that is on its way to someone else."""

from collections.abc import Callable, Iterable, Mapping

import httpx2

from samebytes.providers.response_reader import ResponseReader
from samebytes.recording.exchange import Harmless


class ResponseCopy:
    """Takes the chunks as they were sent, and undoes their compression for `reader`."""

    def __init__(self, headers: Mapping[str, str], reader: ResponseReader) -> None:
        self._reader = reader
        self._is_readable = True
        self._decode: Callable[[bytes], Iterable[bytes]] = lambda chunk: (chunk,)
        if coding := headers.get("content-encoding"):
            twin = httpx2.Response(200, headers={"content-encoding": coding}, content=iter(()))
            self._decode = twin._get_content_decoder().decode

    def feed(self, chunk: bytes) -> None:
        if not self._is_readable or not chunk:
            return
        self._is_readable = False  # until this chunk has decoded, so that a failure warns only once
        with Harmless("a response could not be read"):
            for piece in self._decode(chunk):
                self._reader.feed(piece)
            self._is_readable = True
