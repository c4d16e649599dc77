"""Watching an httpx2 client from just above the transports that it already has.

Event hooks never hear of a failed connection. A transport of our own would drop the client's
proxies and pool limits, and the OpenAI SDK retries differently once `send` is overridden.
"""

import weakref
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from typing import Any, Self

import httpx2

from samebytes.traffic.providers import attempt_in
from samebytes.traffic.recording.exchange import Exchange, Harmless, logger

Begin = Callable[[bytes, str, int], Exchange]


def watch(client: httpx2.Client | httpx2.AsyncClient, begin: Begin) -> None:
    if not isinstance(client, httpx2.Client | httpx2.AsyncClient):
        raise TypeError(
            f"attach takes an httpx2 client, not {type(client).__name__}; "
            "write OpenAI(http_client=recorder.attach(DefaultHttpxClient()))"
        )
    inner: Any = client._transport
    while isinstance(inner, _Transport):
        if inner.begin == begin:
            return
        inner = inner.inner
    client._transport = _Transport(client._transport, begin)
    for pattern, mounted in client._mounts.items():
        if mounted is not None:
            client._mounts[pattern] = _Transport(mounted, begin)


class _Transport(httpx2.BaseTransport, httpx2.AsyncBaseTransport):
    def __init__(self, inner: Any, begin: Begin) -> None:
        self.inner = inner
        self.begin = begin
        self._streams: weakref.WeakValueDictionary[int, _Stream] = weakref.WeakValueDictionary()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        exchange, response = self._exchange_for(request), None
        try:
            response = self.inner.handle_request(request)
            return response  # type: ignore[no-any-return]
        finally:
            self._follow(exchange, response)

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        exchange, response = self._exchange_for(request), None
        try:
            response = await self.inner.handle_async_request(request)
            return response  # type: ignore[no-any-return]
        finally:
            self._follow(exchange, response)

    def _exchange_for(self, request: httpx2.Request) -> Exchange | None:
        """None for what is no call to a model, such as a listing or an upload."""
        with Harmless():
            said_to_be_json = "json" in request.headers.get("content-type", "").partition(";")[0]
            if isinstance(request.stream, httpx2.ByteStream):
                body = b"".join(request.stream)
                if body and (said_to_be_json or body.startswith(b"{")):
                    return self.begin(body, str(request.url), attempt_in(request.headers.items()))
            elif said_to_be_json:
                logger.warning("samebytes: a call was not recorded: its body is a one-time stream")
        return None

    def _follow(self, exchange: Exchange | None, response: httpx2.Response | None) -> None:
        if exchange is None:
            return
        with Harmless():
            if response is None:
                exchange.finish()
                return
            exchange.status = response.status_code
            if response.is_closed:  # as from a mock or a cache
                exchange.response.feed(response.content)
                exchange.finish()
            else:
                response.stream = self._streams[id(exchange)] = _Stream(response, exchange)

    def _finish_open_streams(self) -> None:
        for reference in self._streams.valuerefs():
            if stream := reference():
                stream.finish()

    def __enter__(self) -> Self:
        self.inner.__enter__()
        return self

    def __exit__(self, *error: Any, **named: Any) -> None:
        self._finish_open_streams()
        self.inner.__exit__(*error, **named)

    def close(self) -> None:
        self._finish_open_streams()
        self.inner.close()

    async def __aenter__(self) -> Self:
        await self.inner.__aenter__()
        return self

    async def __aexit__(self, *error: Any, **named: Any) -> None:
        self._finish_open_streams()
        await self.inner.__aexit__(*error, **named)

    async def aclose(self) -> None:
        self._finish_open_streams()
        await self.inner.aclose()

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "inner"), name)


class _Stream(httpx2.SyncByteStream, httpx2.AsyncByteStream):
    """Passes each chunk on as it comes, and decodes a copy."""

    def __init__(self, response: httpx2.Response, exchange: Exchange) -> None:
        self._inner: Any = response.stream
        self._response = exchange.response
        twin = httpx2.Response(200, headers=response.headers, stream=httpx2.ByteStream(b""))
        self._decode: Callable[[bytes], Iterator[bytes]] | None = twin._get_content_decoder().decode
        # It runs once: on close, or else when the stream is dropped or the program ends.
        self.finish = weakref.finalize(self, exchange.finish)

    def _copy(self, chunk: bytes) -> None:
        decode = self._decode
        if decode is None or not chunk:
            return
        self._decode = None  # until this chunk has decoded, so that a failure warns only once
        with Harmless("a response could not be read"):
            for piece in decode(chunk):
                self._response.feed(piece)
            self._decode = decode

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._inner:
            self._copy(chunk)
            yield chunk

    async def __aiter__(self) -> AsyncIterator[bytes]:
        chunks = aiter(self._inner)
        try:
            async for chunk in chunks:
                self._copy(chunk)
                yield chunk
        finally:
            if isinstance(chunks, AsyncGenerator):
                await chunks.aclose()

    def close(self) -> None:
        try:
            self._inner.close()
        finally:
            self.finish()

    async def aclose(self) -> None:
        try:
            await self._inner.aclose()
        finally:
            self.finish()
