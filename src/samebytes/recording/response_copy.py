"""Reading a response that is on its way to someone else."""

from collections.abc import Mapping

import httpx2

from samebytes.providers.response_reader import ResponseReader
from samebytes.recording.exchange import warning_on_error


class ResponseCopy:
    """Takes the chunks as they were sent, and undoes their compression for `reader`."""

    def __init__(self, headers: Mapping[str, str], reader: ResponseReader) -> None:
        self._reader = reader
        self._is_readable = True
        coding = {"content-encoding": headers.get("content-encoding", "identity")}
        self._decoder = httpx2.Response(
            200, headers=coding, content=iter(())
        )._get_content_decoder()

    def feed(self, chunk: bytes) -> None:
        if not self._is_readable or not chunk:
            return
        self._is_readable = False  # until this chunk has decoded, so that a failure warns only once
        with warning_on_error("a response could not be read"):
            for piece in self._decoder.decode(chunk):
                self._reader.feed(piece)
            self._is_readable = True
