"""What the gateway does with one request."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import httpx2

from samebytes.providers import attempt_in
from samebytes.providers.stand_in import stand_in as response_to
from samebytes.recording.exchange import Exchange, Sink, cause_of, is_call, logger
from samebytes.recording.gateway.caller import Caller, Declined, HungUp
from samebytes.recording.gateway.routes import Route, find_destination
from samebytes.recording.gateway.upstream import Upstream
from samebytes.recording.options import GatewayOptions
from samebytes.recording.stand_in.choosing import NoReply, StandIn
from samebytes.system.printable import visible

# Counted by commas and opening brackets. A body of tiny values would take gigabytes to parse.
MAX_VALUES = 2_000_000
_REDIRECTS = (307, 308)  # after which a client sends the body again
_NO_STAND_IN = "the gateway has no stand-in reply for this kind of request; --forward passes it on"
_LABELS = {
    b"samebytes-case": "case",
    b"samebytes-session": "session",
    b"samebytes-template-version": "template_version",
}


class Gateway:
    """An ASGI application. The sink runs in one thread of its own, so it holds up no stream."""

    def __init__(
        self, routes: list[Route], sink: Sink, keep_body: bool, options: GatewayOptions
    ) -> None:
        # `calls` has those that may have been calls too, so that none is lost in silence.
        self.requests = self.calls = self.recorded = 0
        self._routes, self._sink, self._keep_body = routes, sink, keep_body
        self._upstream = Upstream(withheld=_LABELS) if options.forward else None
        self.stand_in = StandIn(options.tools, options.script)
        self._record_writer = ThreadPoolExecutor(1)
        self._warnings: set[str] = set()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.requests += 1
        try:
            if scope["type"] == "http":
                with suppress(HungUp):
                    await self._serve(Caller(scope, receive, send))
            else:
                self.calls += 1
                self._warn_once("the gateway does not carry WebSockets")
                await send({"type": "websocket.close"})
        except Exception as error:
            self._warn_once(f"the gateway failed to answer: {cause_of(error)}")

    def close(self) -> None:
        """Wait for the records that are still to be written."""
        self._record_writer.shutdown()

    async def _serve(self, caller: Caller) -> None:
        try:
            await self._answer(caller)
        except Declined as declined:
            self._warn_once(str(declined))
            await caller.decline(declined)
        else:
            await caller.end()

    async def _answer(self, caller: Caller) -> None:
        try:
            url = self._destination(caller)
            body = await caller.read()
        except Declined:
            self.calls += caller.method == "POST"
            raise
        exchange = self._exchange_for(caller, url, body)
        try:
            async with caller.while_waiting():
                if self._upstream:
                    await self._upstream.relay(caller, url, body, exchange)
                else:
                    await _answer_with(self.stand_in, caller, url, exchange)
        finally:
            # The answer ends only after this, so a program that has its answer has its record,
            # and a slow sink slows the program rather than filling our memory.
            if exchange:
                if exchange.status in _REDIRECTS:
                    self.calls += 1
                    self._warn_once("a call was redirected past the gateway; name the new address")
                loop = asyncio.get_running_loop()
                await asyncio.shield(
                    loop.run_in_executor(self._record_writer, self._write_record, exchange)
                )

    def _destination(self, caller: Caller) -> httpx2.URL:
        found = find_destination(self._routes, caller.path, caller.query)
        if found is None:
            raise Declined(
                404, "a request's path left the base URL that it was given, or has // or .. in it"
            )
        route, url = found
        if self._upstream and route.why_not_forwarded:
            raise Declined(400, route.why_not_forwarded)
        return url

    def _exchange_for(self, caller: Caller, url: httpx2.URL, body: bytes) -> Exchange | None:
        if not is_call(caller.header_values.get(b"content-type", b"").decode("latin-1"), body):
            return None
        self.calls += 1
        if caller.header_values.get(b"content-encoding", b"identity") != b"identity":
            self._warn_once("a call was not recorded: its body is compressed")
            return None
        if len(body) > MAX_VALUES and sum(map(body.count, b",[{")) > MAX_VALUES:
            reason = f"the gateway takes no body with over {MAX_VALUES:,} commas and brackets"
            raise Declined(413, reason)
        labels = {
            label: caller.header_values[name].decode(errors="backslashreplace")
            for name, label in _LABELS.items()
            if name in caller.header_values
        }
        headers = [(name.decode(), value.decode("latin-1")) for name, value in caller.headers]
        return Exchange(body, str(url), attempt_in(headers), labels, headers)

    def _write_record(self, exchange: Exchange) -> None:
        try:
            self._sink(exchange.record(self._keep_body))
        except Exception as error:
            self._warn_once(f"a call was not recorded: {cause_of(error)}")
        else:
            self.recorded += 1

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.add(warning)
            logger.warning("samebytes: %s", visible(warning))


async def _answer_with(
    stand_in: StandIn, caller: Caller, url: httpx2.URL, exchange: Exchange | None
) -> None:
    if exchange is None:
        raise Declined(404, _NO_STAND_IN)
    value, _, refused = exchange.reading()
    if refused and value is None:
        raise Declined(400, f"a call's body is not JSON that can be read ({refused})")
    try:
        choose = partial(stand_in.reply, case=exchange.labels.get("case"))
        response = response_to(str(url), value, choose, stand_in.held)
    except NoReply as reason:
        raise Declined(400, str(reason)) from None
    if response is None:
        raise Declined(404, _NO_STAND_IN)
    exchange.status = 200
    exchange.response.feed(b"".join(response.chunks))
    await caller.begin(200, [(b"content-type", response.content_type.encode())])
    for chunk in response.chunks:
        await caller.write(chunk)
