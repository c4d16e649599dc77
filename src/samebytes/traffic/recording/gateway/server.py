"""Starting the gateway on a free loopback port, in a thread, and stopping it."""

import asyncio
import os
import secrets
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Thread
from typing import Any

from hypercorn.asyncio import serve
from hypercorn.config import Config

from samebytes.traffic.recording.exchange import Sink
from samebytes.traffic.recording.gateway.app import Gateway
from samebytes.traffic.recording.gateway.routes import HOST, routes_for, variables_for

_BACKLOG = 1024
_SETTLING_SECONDS = 0.05
_STOP_SECONDS = 5


@contextmanager
def open_gateway(
    sink: Sink, *, keep_body: bool, forward: bool
) -> Iterator[tuple[Gateway, dict[str, str]]]:
    """Yields it with the variables that point a program at it. After the block all is recorded."""
    # Web pages and other users can reach loopback too. They cannot guess this.
    routes = routes_for(os.environ, token=secrets.token_hex(8))
    gateway = Gateway(routes, sink, keep_body, forward)
    try:
        with listening(gateway) as port:
            yield gateway, variables_for(routes, port, os.environ, forward)
    finally:
        gateway.close()


@contextmanager
def listening(app: Any) -> Iterator[int]:
    """Serve HTTP/1.1 and cleartext HTTP/2 on the port that is yielded."""
    listener = socket.create_server((HOST, 0), backlog=_BACKLOG)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    stop: Future[None] = Future()
    thread = Thread(target=asyncio.run, args=[_serve(app, _config(listener), stop)], daemon=True)
    thread.start()
    try:
        yield port
    finally:
        stop.set_result(None)
        thread.join(_STOP_SECONDS)  # a client that reads nothing could keep it open for ever


def _config(listener: socket.socket) -> Config:
    return Config.from_mapping(
        bind=f"fd://{listener.detach()}",
        backlog=_BACKLOG,
        errorlog=None,  # its tracebacks could quote a header
        include_date_header=False,
        include_server_header=False,
        h11_max_incomplete_size=2**16,
        h2_max_concurrent_streams=500,
        # Closing a connection just as the program takes it up again would fail a call.
        keep_alive_timeout=None,
        keep_alive_max_requests=sys.maxsize,
        graceful_timeout=1,
    )


async def _serve(app: Any, config: Config, stop: Future[None]) -> None:
    requests: set[asyncio.Task[Any] | None] = set()

    async def tracked(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "lifespan":
            requests.add(task := asyncio.current_task())
            try:
                await app(scope, receive, send)
            finally:
                requests.remove(task)

    async def until_stopped() -> None:
        await asyncio.wrap_future(stop)
        await asyncio.sleep(_SETTLING_SECONDS)  # for a call that was sent as the program ended
        for task in filter(None, requests):
            task.cancel()  # it still leaves its record

    asyncio.get_running_loop().set_exception_handler(lambda _loop, _context: None)
    await serve(tracked, config, shutdown_trigger=until_stopped)
