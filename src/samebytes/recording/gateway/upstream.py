"""Passing a call on to its destination, and the answer back."""

import ipaddress
import urllib.request
from base64 import b64encode
from collections.abc import Container

import httpx2

from samebytes.recording.exchange import Exchange
from samebytes.recording.gateway.caller import Caller, Declined, RawHeaders
from samebytes.recording.response_copy import ResponseCopy

# RFC 9110, 7.6.1: these describe one connection. The length is worked out anew on each.
_HOP_BY_HOP = frozenset(
    b"connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer "
    b"transfer-encoding upgrade http2-settings expect host content-length".split()
)
# The program has time-outs of its own, and hangs up.
_TIMEOUTS = {"timeout": httpx2.Timeout(None, connect=30).as_dict()}
_LIMITS = httpx2.Limits(max_connections=None, max_keepalive_connections=20)


class Upstream:
    """It uses bare transports, which keep no cookies, add no headers and follow no redirects."""

    def __init__(self, withheld: Container[bytes]) -> None:
        self._withheld = withheld
        self._transports: dict[tuple[str, bytes], httpx2.AsyncHTTPTransport] = {}
        with httpx2.Client(transport=httpx2.BaseTransport(), trust_env=False) as client:
            self._codings = {"identity", *client.headers.get_list("accept-encoding", True)}

    async def relay(
        self, caller: Caller, url: httpx2.URL, body: bytes, exchange: Exchange | None
    ) -> None:
        if caller.header_values.get(b"authorization", b"").startswith(b"AWS4-"):
            raise Declined(
                400,
                "a call signed with SigV4 cannot be forwarded, since its signature names the "
                "gateway as the host; use an API key, or leave out --forward",
            )
        headers = self._headers(caller.headers, url)
        request = httpx2.Request(
            caller.method, url, headers=headers, content=body, extensions=_TIMEOUTS
        )
        try:
            response = await self._transport(url).handle_async_request(request)
            try:
                await _pass_back(response, caller, exchange)
            finally:
                await response.aclose()
        except httpx2.TransportError as error:
            # Only its kind is told, since the message may quote a header.
            what = "broke off its answer" if caller.is_answered else "did not answer"
            raise Declined(502, f"{url.netloc.decode()} {what} ({type(error).__name__})") from None

    def _headers(self, sent: RawHeaders, url: httpx2.URL) -> RawHeaders:
        headers = [
            (name, self._readable(value) if name == b"accept-encoding" else value)
            for name, value in _end_to_end(sent)
            if name not in self._withheld and not (url.userinfo and name == b"authorization")
        ]
        if url.userinfo:  # as the program's own client would have sent it
            credentials = b64encode(f"{url.username}:{url.password}".encode())
            headers.append((b"authorization", b"Basic " + credentials))
        return headers

    def _readable(self, offer: bytes) -> bytes:
        """An answer in a coding that we cannot undo would leave its record without usage."""
        offered = offer.decode("latin-1").split(",")
        kept = [each for each in offered if each.partition(";")[0].strip().lower() in self._codings]
        return ",".join(kept).strip().encode("latin-1") or b"identity"

    def _transport(self, url: httpx2.URL) -> httpx2.AsyncHTTPTransport:
        origin = url.scheme, url.netloc
        if origin not in self._transports:
            try:
                transport = httpx2.AsyncHTTPTransport(proxy=proxy_for(url), limits=_LIMITS)
            except (ValueError, ImportError, OSError, httpx2.InvalidURL):
                reason = "the proxy or the certificates that the environment names cannot be used"
                raise Declined(502, reason) from None
            self._transports[origin] = transport
        return self._transports[origin]


def proxy_for(url: httpx2.URL) -> str | None:
    """The proxy that the environment names, but never for a host on this machine."""
    if _is_loopback(url.host) or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def _is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


async def _pass_back(response: httpx2.Response, caller: Caller, exchange: Exchange | None) -> None:
    if exchange:
        exchange.status = response.status_code
    headers = [(name.lower(), value) for name, value in response.headers.raw]
    await caller.begin(response.status_code, _end_to_end(headers))
    copy = exchange and ResponseCopy(response.headers, exchange.response)
    async for chunk in response.aiter_raw():
        try:
            await caller.write(chunk)
        finally:
            if copy:
                copy.feed(chunk)


def _end_to_end(headers: RawHeaders) -> RawHeaders:
    listed = b",".join(value for name, value in headers if name == b"connection")
    dropped = _HOP_BY_HOP.union(map(bytes.strip, listed.lower().split(b",")))
    return [header for header in headers if header[0] not in dropped]
