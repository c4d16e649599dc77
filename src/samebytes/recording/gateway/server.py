"""Serving an ASGI application on a free loopback port, in a thread.

Hypercorn's own `serve` keeps the socket of an idle client that has gone, and takes a client that
has only finished sending for gone. So this drives its connections itself, through private names
that test_private_names.py watches.
"""

import asyncio
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any

from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.asyncio.tcp_server import TCPServer
from hypercorn.asyncio.worker_context import WorkerContext
from hypercorn.config import Config
from hypercorn.events import Closed, RawData

HOST = "127.0.0.1"
_BACKLOG = 1024
_SETTLING_SECONDS = 0.05
_STOP_SECONDS = 5
_CONFIG = Config.from_mapping(
    errorlog=None,  # its tracebacks could quote a header
    include_date_header=False,
    include_server_header=False,
    h11_max_incomplete_size=2**16,
    h2_max_concurrent_streams=500,
    keep_alive_max_requests=sys.maxsize,
)


@contextmanager
def listening(app: Any) -> Iterator[int]:
    """Serve HTTP/1.1 and cleartext HTTP/2 on the port that is yielded."""
    listener = socket.create_server((HOST, 0), backlog=_BACKLOG)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    port = listener.getsockname()[1]
    stop: Future[None] = Future()
    thread = Thread(target=asyncio.run, args=[_serve(app, listener, stop)], daemon=True)
    thread.start()
    try:
        yield port
    finally:
        stop.set_result(None)
        thread.join(_STOP_SECONDS)


async def _serve(app: Any, listener: socket.socket, stop: Future[None]) -> None:
    loop, context = asyncio.get_running_loop(), WorkerContext(None)
    loop.set_exception_handler(lambda _loop, _context: None)
    connections: dict[Any, asyncio.StreamWriter] = {}  # by the task that serves each

    async def connected(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connections[task := asyncio.current_task()] = writer
        try:
            await _Connection(ASGIWrapper(app), loop, _CONFIG, context, {}, reader, writer).run()
        finally:
            del connections[task]

    server = await asyncio.start_server(connected, sock=listener, backlog=_BACKLOG)
    await asyncio.wrap_future(stop)
    await asyncio.sleep(_SETTLING_SECONDS)  # for a call that was sent as the program ended
    server.close()
    for writer in connections.values():
        writer.transport.abort()  # as if the client hung up, so an open call leaves its record
    await asyncio.gather(*connections, return_exceptions=True)


class _Connection(TCPServer):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._sent_all = asyncio.Event()

    async def _idle_timeout(self) -> None:
        """Runs between requests. A time limit could close it just as the client takes it up."""
        await self._sent_all.wait()
        self.writer.close()

    async def _read_data(self) -> None:
        with suppress(OSError):
            while data := await self.reader.read(2**16):
                await self.protocol.handle(RawData(data))
            await self.protocol.handle(RawData(b""))
            self._sent_all.set()
            if await self._waits_for_answer():
                await self.writer.wait_closed()
        self._sent_all.set()
        await self.protocol.handle(Closed())

    async def _waits_for_answer(self) -> bool:
        """A client that has hung up and one that has half-closed look alike until we send.

        So send a byte of urgent data: the first resets the connection, and the second's reads
        pass over it.
        """
        await asyncio.sleep(_SETTLING_SECONDS)
        if self.writer.is_closing():
            return False
        ours = self.writer.get_extra_info("socket")
        with ours.dup() as sender:
            sender.send(b"\0", socket.MSG_OOB)
        await asyncio.sleep(_SETTLING_SECONDS)
        return not ours.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
