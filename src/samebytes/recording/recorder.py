"""`samebytes.Recorder`: one record for each call that a program makes."""

import inspect
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from samebytes.providers.response_reader import read_response
from samebytes.recording.exchange import Exchange, Sink, logger, warning_on_error
from samebytes.recording.logfile import LogFile

_Client = TypeVar("_Client")  # of httpx2 or of httpx, which need not be installed


class Recorder:
    """Fingerprints what is really sent, and hands one record a call to `sink`.

    `sink` is the path of a JSON Lines file, or a function that takes the record as a dict.
    `keep_body` adds the body, which is prompt text. Whatever goes wrong while recording is a
    warning on the logger `samebytes`, and the call goes on.
    """

    def __init__(self, sink: str | os.PathLike[str] | Sink, keep_body: bool = False) -> None:
        if inspect.iscoroutinefunction(sink):
            raise TypeError("a sink is never awaited; pass a plain function, or queue.put_nowait")
        self._sink = sink if callable(sink) else LogFile(sink, private=keep_body)
        self._keep_body = keep_body
        self._labels: ContextVar[Mapping[str, str]] = ContextVar("samebytes.labels")

    def attach(self, client: _Client) -> _Client:
        """Record each JSON request of an httpx2 or httpx client, sync or async, and return it."""
        from samebytes.recording.transport import watch

        watch(client, self._begin, self._finish)
        return client

    @contextmanager
    def labels(
        self,
        *,
        template_version: str | None = None,
        case: str | None = None,
        session: str | None = None,
    ) -> Iterator[None]:
        """Label the calls that this thread or task sends within the block. Blocks nest."""
        given = {"template_version": template_version, "case": case, "session": session}
        inner = {name: str(label) for name, label in given.items() if label is not None}
        outer = self._labels.get({})
        self._labels.set({**outer, **inner})
        try:
            yield
        finally:
            # Not reset(), which raises when a generator ends in another context than it began in.
            self._labels.set(outer)

    def record(
        self,
        body: bytes | str | Mapping[str, Any],
        response: bytes | str | Mapping[str, Any] | None = None,
        *,
        url: str | None = None,
        status: int | None = None,
        attempt: int | None = None,
    ) -> None:
        """Record a call that you sent yourself.

        `body` is the text that was sent, or the dict that it was made from. `response` is the
        response's text (JSON or a whole event stream) or its parsed JSON; None if none came.
        """
        with warning_on_error():
            if not isinstance(body, bytes | str):
                # As SDKs write it, with 1 as "1" where it is a name. If they cannot, the record
                # says why.
                with suppress(TypeError, ValueError, RecursionError):
                    body = json.dumps(body, allow_nan=False)
            exchange = self._begin(body, None if url is None else str(url), attempt)
            exchange.status, exchange.response = status, read_response(response)
            self._finish(exchange)

    def _begin(
        self,
        body: object,
        url: str | None,
        attempt: int | None,
        headers: Sequence[tuple[str, str]] = (),
    ) -> Exchange:
        return Exchange(body, url, attempt, self._labels.get({}), headers)

    def _finish(self, exchange: Exchange) -> None:
        if exchange.process != os.getpid():  # a fork's copy of a call that its parent records
            return
        with warning_on_error():
            record = exchange.record(self._keep_body)
            if code := record.get("refused"):
                logger.warning("samebytes: a call's body has no fingerprint (%s)", code)
            self._sink(record)
