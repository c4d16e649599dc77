"""Records the bytes that an SDK really sends through an httpx or httpx2 client.

An event hook never hears of a failed connection, and a client that is given a transport drops the
environment's proxies. So this wraps the transports that the client has, which are private to it.
"""

import logging
import sys
import weakref
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any, Self, TypeVar

from llm_record._record import Record, record_of
from llm_record._reply import Reply

Client = TypeVar("Client")
Sink = Callable[[Record], object]


def attach(client: Client, sink: Sink, *, key: str | None = None) -> Client:
    """Hands `sink` one record for each JSON request, when its response ends, is closed or fails.

    The client may be sync or async. Whatever goes wrong while recording is a warning on the logger
    `llm_record`, and the call goes on. `key` is as for `record`.
    """
    library = _library_of(client)
    private: Any = client
    wrap = _joined(_Transport, library.BaseTransport, library.AsyncBaseTransport)
    private._transport = wrap(private._transport, library, sink, key)
    for pattern, mounted in private._mounts.items():
        private._mounts[pattern] = mounted and wrap(mounted, library, sink, key)
    return client


def _library_of(client: object) -> Any:
    for library in filter(None, map(sys.modules.get, ("httpx2", "httpx"))):
        if isinstance(client, library.Client | library.AsyncClient):
            return library
    raise TypeError(f"attach takes an httpx or httpx2 client, not {type(client).__name__}")


@cache
def _joined(ours: type, *theirs: type) -> Any:
    """Each library checks that what it is given is of its own classes."""
    return type(ours.__name__, (ours, *theirs), {})


@contextmanager
def _harmlessly() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Its message may quote a prompt, so only its kind is told.
        _warn(type(error).__name__)


def _warn(cause: str) -> None:
    logging.getLogger("llm_record").warning("recording failed: %s", cause)


def _media_type(headers: Any) -> str:
    return str(headers.get("content-type", "")).partition(";")[0].strip().lower()


class _Transport:
    def __init__(self, inner: Any, library: Any, sink: Sink, key: str | None) -> None:
        self.inner, self.library, self.sink, self.key = inner, library, sink, key

    def handle_request(self, request: Any) -> Any:
        sent, response = datetime.now(UTC), None
        try:
            response = self.inner.handle_request(request)
            return response
        finally:
            self._follow(request, sent, response)

    async def handle_async_request(self, request: Any) -> Any:
        sent, response = datetime.now(UTC), None
        try:
            response = await self.inner.handle_async_request(request)
            return response
        finally:
            self._follow(request, sent, response)

    def __enter__(self) -> Self:
        self.inner.__enter__()
        return self

    async def __aenter__(self) -> Self:
        await self.inner.__aenter__()
        return self

    def close(self) -> None:
        self.inner.close()

    async def aclose(self) -> None:
        await self.inner.aclose()

    def _follow(self, request: Any, sent: datetime, response: Any) -> None:
        if _media_type(request.headers) != "application/json":
            return  # no call to a model, such as an upload
        with _harmlessly():
            if not isinstance(request.stream, self.library.ByteStream):
                _warn("the body is a one-time stream")
            elif body := b"".join(request.stream):
                _Call(self, request, body, sent).follow(response)


class _Call:
    def __init__(self, hook: _Transport, request: Any, body: bytes, sent: datetime) -> None:
        self.hook, self.body, self.url = hook, body, str(request.url)
        retries = request.headers.get("x-stainless-retry-count", "")
        self.members = {
            "template_version": request.headers.get("samebytes-template-version"),
            "time": sent.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "case": request.headers.get("samebytes-case"),
            "session": request.headers.get("samebytes-session"),
            "attempt": int(retries) + 1 if retries.isdecimal() else None,
        }
        self.reply = Reply(())
        self.encoding = ""
        self.encoded = bytearray()

    def follow(self, response: Any) -> None:
        if response is None:
            self.finish()
            return
        self.members["status"] = response.status_code
        self.reply = Reply([_media_type(response.headers)])
        if response.is_closed:  # as from a mock or a cache
            self.feed(response.content)
            self.finish()
            return
        self.encoding = response.headers.get("content-encoding", "")
        bases = self.hook.library.SyncByteStream, self.hook.library.AsyncByteStream
        response.stream = _joined(_Stream, *bases)(response.stream, self)

    def feed(self, chunk: bytes) -> None:
        if self.encoding:
            self.encoded += chunk
        elif chunk:
            with _harmlessly():
                self.reply.feed(chunk)

    def finish(self) -> None:
        if self.encoded:  # The client unzips a response later, so here it is asked to do it again.
            with _harmlessly():
                headers, content = {"content-encoding": self.encoding}, bytes(self.encoded)
                self.reply.feed(
                    self.hook.library.Response(200, headers=headers, content=content).content
                )
        with _harmlessly():
            self.hook.sink(record_of(self.body, self.reply, self.url, self.hook.key, self.members))


class _Stream:
    """Shows each chunk to the call on its way to the reader."""

    def __init__(self, inner: Any, call: _Call) -> None:
        self.inner, self.call = inner, call
        # It runs once: at the end, or else when the stream is dropped or the program exits.
        self.finish = weakref.finalize(self, call.finish)

    def __iter__(self) -> Iterator[bytes]:
        try:
            for chunk in self.inner:
                self.call.feed(chunk)
                yield chunk
        finally:
            self.finish()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in self.inner:
                self.call.feed(chunk)
                yield chunk
        finally:
            self.finish()

    def close(self) -> None:
        self.finish()
        self.inner.close()

    async def aclose(self) -> None:
        self.finish()
        await self.inner.aclose()
