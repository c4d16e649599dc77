"""Targets that are HTTP services: an adapter behind a URL, or a bare endpoint."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

import httpx2

from samebytes.reference.errors import InputError
from samebytes.reference.operations import Input
from samebytes.reference.outcome import REFUSED
from samebytes.reference.parse import parse
from samebytes.system.printable import count
from samebytes.system.problem import Problem
from samebytes.targets import protocol
from samebytes.targets.secrets import for_display, hidden, spellings
from samebytes.targets.target import (
    MAX_ANSWER_BYTES,
    TOO_LONG,
    Breakdown,
    Hello,
    Reply,
    Target,
    Timeouts,
    quoted,
    raw_reply,
)
from samebytes.targets.templates import filled
from samebytes.values.pointers import resolve

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):[ \t]*([\t -~]*?)[ \t]*", re.ASCII)
_TOO_LARGE = 413
_REFUSALS = (400, _TOO_LARGE, 422)
_NOT_REACHED = (*range(300, 400), 401, 403, 404, 405, 407)

_TOKEN = re.compile("[^/]{20,}")  # in a path, too long to be a word
_DIGEST = re.compile("(sha256:)?[0-9a-f]{64}")


class _Response(NamedTuple):
    status: int
    body: bytes
    headers: httpx2.Headers


class Wrapping(NamedTuple):
    """How a bare service wants its input, and where it puts its answer."""

    envelope: bytes | None
    pointer: str | None
    answer_header: str | None


_Post = Callable[[bytes, float], _Response]  # takes a body and a time-out


@contextmanager
def adapter_service(url: str, headers: Sequence[str], timeouts: Timeouts) -> Iterator[Target]:
    with _connection(url, headers) as (post, shown_url, secrets):

        def ask(name: str, op: str, given: Input) -> Reply:
            response = post(protocol.request_line(name, op, given), timeouts.answer)
            if response.status == _TOO_LARGE:
                return _refusal(response)
            return protocol.reply_of(protocol.read_answer(_success(response), name), op)

        try:
            body = _success(post(protocol.HELLO, timeouts.startup))
            hello = protocol.hello_of(protocol.read_answer(body, "hello"))
        except Breakdown as breakdown:
            cause = for_display(str(breakdown), secrets)
            advice = "a service with no adapter needs --raw"
            raise Problem(f"{shown_url} did not answer hello ({advice}): {cause}") from None
        yield Target(hello, ask, "adapter", secrets)


@contextmanager
def bare_service(
    op: str, url: str, headers: Sequence[str], wrapping: Wrapping, timeouts: Timeouts
) -> Iterator[Target]:
    with _connection(url, headers) as (post, shown_url, secrets):

        def ask(_name: str, _op: str, given: Input) -> Reply:
            assert isinstance(given, bytes)
            response = post(filled(wrapping.envelope, given), timeouts.answer)
            if response.status in _REFUSALS:
                return _refusal(response)
            return _bare_reply(op, response, wrapping)

        try:
            # There is no hello to show that the endpoint is there.
            response = post(filled(wrapping.envelope, b"{}"), timeouts.startup)
            if response.status in _NOT_REACHED:
                _success(response)
        except Breakdown as breakdown:
            raise Problem(f"{shown_url}: {for_display(str(breakdown), secrets)}") from None
        yield Target(Hello(shown_url, None, (op,)), ask, "endpoint", secrets)


def _refusal(response: _Response) -> Reply:
    return Reply(REFUSED, detail=f"HTTP {response.status}: {quoted(response.body)}")


def _bare_reply(op: str, response: _Response, wrapping: Wrapping) -> Reply:
    body = _success(response)
    if (name := wrapping.answer_header) is not None:
        values = [
            value for key, value in response.headers.raw if key.lower() == name.lower().encode()
        ]
        if len(values) != 1:
            raise Breakdown(
                "error", f"the response has {count(len(values), 'header')} named {name}"
            )
        return raw_reply(op, values[0])
    if wrapping.pointer is not None:
        picked = _pick(body, wrapping.pointer).encode(errors="surrogatepass")
        return Reply(picked if op == "canonicalize" else picked.decode(errors="replace"))
    advice = ""
    if op == "fingerprint" and not _DIGEST.match(quoted(body)):
        named = [name for name, value in response.headers.items() if _DIGEST.fullmatch(value)]
        if named:
            advice = f"a header holds a digest; --answer-header {named[0]} picks it"
        elif body.startswith((b"{", b'"')):
            advice = "the response looks like JSON; --pointer picks the answer"
    return raw_reply(op, body)._replace(detail=advice)


@contextmanager
def _connection(url: str, lines: Sequence[str]) -> Iterator[tuple[_Post, str, tuple[str, ...]]]:
    try:
        address = httpx2.URL(url)
    except (httpx2.InvalidURL, UnicodeError):
        address = httpx2.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise Problem("--url takes a whole http:// or https:// address")
    given = [_header(line) for line in lines]
    headers = httpx2.Headers({"Content-Type": "application/json", "Accept-Encoding": "identity"})
    headers.update(given)
    tokens = _TOKEN.findall(address.path)
    shown_url = str(address.copy_with(userinfo=b"", query=None, fragment=None))
    shown_url = hidden(shown_url, tokens)
    private = [*(value for _, value in given), address.password, *address.params.values(), *tokens]

    with httpx2.Client(headers=headers, follow_redirects=False) as client:

        def post(body: bytes, seconds: float) -> _Response:
            # The client's time-outs are for each read, so a trickle of bytes would never end.
            done: SimpleQueue[_Response | Breakdown] = SimpleQueue()
            Thread(
                target=lambda: done.put(_post(client, address, body, seconds)), daemon=True
            ).start()
            try:
                response = done.get(timeout=seconds)
            except Empty:
                raise Breakdown("timeout", f"no answer in {seconds:g} s") from None
            if isinstance(response, Breakdown):
                raise response
            return response

        yield post, shown_url, spellings(private)


def _post(
    client: httpx2.Client, url: httpx2.URL, body: bytes, seconds: float
) -> _Response | Breakdown:
    received = bytearray()
    try:
        with client.stream("POST", url, content=body, timeout=seconds + 1) as response:
            for chunk in response.iter_bytes():
                received += chunk
                if len(received) > MAX_ANSWER_BYTES:
                    return Breakdown("error", TOO_LONG)
    except httpx2.ConnectError as error:
        return Breakdown("error", f"cannot connect: {error}")
    except Exception as error:  # this thread has nowhere else to report
        return Breakdown("crash", f"the exchange broke off: {error}")
    return _Response(response.status_code, bytes(received), response.headers)


def _header(line: str) -> tuple[str, str]:
    found = _HEADER.fullmatch(line)
    if found is None:
        raise Problem("--header takes 'Name: value', on one line of ASCII")
    return found[1], found[2]


def _success(response: _Response) -> bytes:
    status, body, _ = response
    if 300 <= status < 400:
        raise Breakdown("error", f"HTTP {status}: redirects are not followed; give the final URL")
    if not 200 <= status < 300:
        raise Breakdown("error", f"HTTP {status}: {quoted(body)}")
    return body


def _pick(body: bytes, pointer: str) -> str:
    try:
        value = resolve(parse(body), pointer)
    except InputError:
        value = None
    if not isinstance(value, str):
        raise Breakdown("error", f"the response has no JSON string at {pointer!r}: {quoted(body)}")
    return value
