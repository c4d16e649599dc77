"""Watching an httpx2 or httpx client from just above the transports that it already has.

Event hooks never hear of a failed connection. A transport of our own would drop the client's
proxies and pool limits, and the OpenAI SDK retries differently once `send` is overridden. So this
uses the client's private `_transport` and `_mounts`, which test_private_names.py watches.
"""

import sys
import weakref
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator, Sequence
from functools import cache
from types import ModuleType
from typing import Any, Self

from samebytes.providers import attempt_in
from samebytes.recording.exchange import Exchange, is_call, logger, warning_on_error
from samebytes.recording.response_copy import ResponseCopy

Begin = Callable[[bytes, str, int, Sequence[tuple[str, str]]], Exchange]
Finish = Callable[[Exchange], None]


def watch(client: Any, begin: Begin, finish: Finish) -> None:
    library = _library_of(client)
    inner = client._transport
    while isinstance(inner, _Transport):
        if inner.begin == begin:
            return
        inner = inner.inner
    wrap = _subclass_of(_Transport, library.BaseTransport, library.AsyncBaseTransport)
    client._transport = wrap(client._transport, library, begin, finish)
    for pattern, mounted in client._mounts.items():
        if mounted is not None:
            client._mounts[pattern] = wrap(mounted, library, begin, finish)


def _library_of(client: object) -> ModuleType:
    for name in ("httpx2", "httpx"):
        library = sys.modules.get(name)
        if library and isinstance(client, library.Client | library.AsyncClient):
            return library
    raise TypeError(
        f"attach takes an httpx or httpx2 client, not {type(client).__name__}; write "
        "OpenAI(http_client=recorder.attach(DefaultHttpxClient())), or, for an SDK that has no "
        "such client, run the program under `samebytes record`"
    )


@cache
def _subclass_of(ours: type, *theirs: type) -> Any:
    """Each library checks that what it is given is of its own classes."""
    return type(ours.__name__, (ours, *theirs), {})


class _Transport:
    def __init__(self, inner: Any, library: ModuleType, begin: Begin, finish: Finish) -> None:
        self.inner = inner
        self.begin = begin
        self._finish = finish
        self._whole_body = library.ByteStream
        self._new_stream = _subclass_of(_Stream, library.SyncByteStream, library.AsyncByteStream)
        self._streams: weakref.WeakValueDictionary[int, _Stream] = weakref.WeakValueDictionary()

    def handle_request(self, request: Any) -> Any:
        exchange, response = self._exchange_for(request), None
        try:
            response = self.inner.handle_request(request)
            return response
        finally:
            self._follow(exchange, response)

    async def handle_async_request(self, request: Any) -> Any:
        exchange, response = self._exchange_for(request), None
        try:
            response = await self.inner.handle_async_request(request)
            return response
        finally:
            self._follow(exchange, response)

    def _exchange_for(self, request: Any) -> Exchange | None:
        with warning_on_error():
            content_type = request.headers.get("content-type", "")
            if isinstance(request.stream, self._whole_body):
                body = b"".join(request.stream)
                if is_call(content_type, body):
                    headers = request.headers.multi_items()
                    return self.begin(body, str(request.url), attempt_in(headers), headers)
            elif is_call(content_type):
                logger.warning("samebytes: a call was not recorded: its body is a one-time stream")
        return None

    def _follow(self, exchange: Exchange | None, response: Any) -> None:
        if exchange is None:
            return
        with warning_on_error():
            if response is None:
                self._finish(exchange)
                return
            exchange.status = response.status_code
            if response.is_closed:  # as from a mock or a cache
                exchange.response.feed(response.content)
                self._finish(exchange)
            else:
                stream = self._new_stream(response, exchange, self._finish)
                response.stream = self._streams[id(exchange)] = stream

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


class _Stream:
    """Passes each chunk on as it comes, and reads a copy."""

    def __init__(self, response: Any, exchange: Exchange, finish: Finish) -> None:
        self._inner = response.stream
        self._copy = ResponseCopy(response.headers, exchange.response)
        # It runs once: on close, or else when the stream is dropped or the program ends.
        self.finish = weakref.finalize(self, finish, exchange)

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._inner:
            self._copy.feed(chunk)
            yield chunk

    async def __aiter__(self) -> AsyncIterator[bytes]:
        chunks = aiter(self._inner)
        try:
            async for chunk in chunks:
                self._copy.feed(chunk)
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
