"""The program's side of one request, over ASGI."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

from h2.errors import ErrorCodes
from h2.exceptions import ProtocolError

MAX_BODY_BYTES = 64 * 2**20
_LINGER_SECONDS = 5

RawHeaders = list[tuple[bytes, bytes]]


class Declined(Exception):
    """The gateway answers in its own name. The reason quotes no header and no prompt."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class HungUp(Exception):
    """The program no longer waits for its answer."""


class Caller:
    def __init__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        self.method: str = scope["method"]
        self.path: str = scope["raw_path"].decode()
        self.query: bytes = scope["query_string"]
        self.headers: RawHeaders = scope["headers"]  # with names in lower case
        self.header_values = dict(self.headers)
        self.is_answered = False
        self._is_http2 = scope["http_version"] == "2"
        self._is_sending = True
        self._receive, self._send = receive, send

    async def read(self) -> bytes:
        declared = self.header_values.get(b"content-length", b"")
        pieces: list[bytes] = []
        size = 0
        while max(size, int(declared) if declared.isdigit() else 0) <= MAX_BODY_BYTES:
            if not self._is_sending:
                return b"".join(pieces)
            pieces.append(await self._next_piece())
            size += len(pieces[-1])
        raise Declined(413, f"the gateway takes no body past {MAX_BODY_BYTES // 2**20} MiB")

    @asynccontextmanager
    async def while_waiting(self) -> AsyncIterator[None]:
        """A block that ends in `HungUp` as soon as the program does. For after `read`."""

        async def watch() -> None:
            await self._receive()
            timeout.reschedule(0)

        try:
            async with asyncio.timeout(None) as timeout:
                watcher = asyncio.create_task(watch())
                try:
                    yield
                finally:
                    watcher.cancel()
        except TimeoutError:
            raise HungUp from None

    async def begin(self, status: int, headers: Iterable[tuple[bytes, bytes]]) -> None:
        self.is_answered = True
        await self._send({"type": "http.response.start", "status": status, "headers": headers})

    async def write(self, chunk: bytes) -> None:
        await self._send({"type": "http.response.body", "body": chunk, "more_body": True})

    async def end(self) -> None:
        await self._send({"type": "http.response.body"})

    async def decline(self, declined: Declined) -> None:
        """Answer with the reason, or break off an answer that has begun."""
        if self.is_answered:
            await self._break_off()
            return
        reason = {"message": f"samebytes: {declined}"}
        body = json.dumps(reason | {"error": reason}).encode()  # SDKs look in one or the other
        headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
        await self.begin(declined.status, headers)
        await self.write(body)
        # Most clients read nothing until they have sent all, and would only see a reset.
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER_SECONDS):
                while self._is_sending:
                    await self._next_piece()
        await (self._break_off() if self._is_sending else self.end())

    async def _next_piece(self) -> bytes:
        message = await self._receive()
        if message["type"] != "http.request":
            raise HungUp
        self._is_sending = message["more_body"]
        return bytes(message["body"])

    async def _break_off(self) -> None:
        """Hypercorn closes an HTTP/1.1 connection whose answer is left unfinished.

        It would leave an HTTP/2 stream hanging, and ASGI has no message that resets one.
        """
        if self._is_http2:
            stream = self._send.__self__
            protocol = stream.send.__self__
            with suppress(ProtocolError):  # the program has closed it already
                protocol.connection.reset_stream(stream.stream_id, ErrorCodes.INTERNAL_ERROR)
            await protocol._flush()
