"""Real calls to a server on loopback."""

import asyncio
import gc
import gzip
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from llm_fingerprint import fingerprint
from llm_record import attach

BODY = '{"model": "asked", "temperature": 1.0, "input": "secret é"}'.encode()
JSON_TYPE = {"content-type": "application/json; charset=utf-8"}
POST = {"content": BODY, "headers": JSON_TYPE}
REPLY = b'{"model": "answered", "usage": {"input_tokens": 3}}'
FIRST = b'data: {"message": {"model": "first", "usage": {"in": 3}}}\n\n'
LAST = b'data: {"usage": {"in": null, "out": 5}}\n\n'


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers["content-length"])))
        if "/plain" in self.path:
            self.respond(REPLY, JSON_TYPE)
        elif "/zipped" in self.path:
            self.respond(gzip.compress(REPLY), JSON_TYPE | {"content-encoding": "gzip"})
        elif "/stream" in self.path:
            self.respond(
                FIRST, {"content-type": "text/event-stream", "content-length": len(FIRST + LAST)}
            )
            self.server.go_on.wait()
            self.wfile.write(self.server.last)

    def respond(self, content, headers):
        self.send_response(200)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.go_on, server.last = [], threading.Event(), b""
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.go_on.set()
        server.shutdown()


@pytest.fixture
def records():
    return []


@pytest.fixture
def client(server, records):
    with attach(httpx2.Client(base_url=server.url, trust_env=False), records.append) as client:
        yield client


@pytest.mark.parametrize("path", ["/plain", "/zipped"])
def test_a_call_has_one_record_of_what_was_sent(server, client, records, path):
    labels = {
        "samebytes-template-version": "support@12",
        "samebytes-case": "refund",
        "samebytes-session": "s1",
        "x-stainless-retry-count": "1",
    }
    url = server.url.replace("//", "//user:secret@") + f"{path}?key=secret"
    assert client.post(url, content=BODY, headers=JSON_TYPE | labels).content == REPLY
    assert server.bodies == [BODY]
    [record] = records
    assert datetime.fromisoformat(record.pop("time")) <= datetime.now(UTC)
    assert record == {
        "request_fp": fingerprint(BODY),
        "template_version": "support@12",
        "requested_model": "asked",
        "response_model": "answered",
        "url": server.url + path,
        "case": "refund",
        "session": "s1",
        "attempt": 2,
        "status": 200,
        "usage": {"input_tokens": 3},
    }


def test_an_async_call_is_recorded(server, records):
    async def call():
        async with attach(httpx2.AsyncClient(trust_env=False), records.append) as client:
            return await client.post(f"{server.url}/plain", **POST)

    assert asyncio.run(call()).content == REPLY
    assert [record["response_model"] for record in records] == ["answered"]


def test_a_call_through_a_proxy_is_recorded(server, records):
    with attach(httpx2.Client(proxy=server.url), records.append) as client:
        assert client.post("http://model.invalid/plain", **POST).content == REPLY
    assert [record["url"] for record in records] == ["http://model.invalid/plain"]


def test_a_stream_is_passed_on_as_it_comes(server, client, records):
    with client.stream("POST", "/stream", **POST) as response:
        chunks = response.iter_bytes()
        assert (next(chunks), records) == (FIRST, [])
        server.last = LAST
        server.go_on.set()
        assert b"".join(chunks) == LAST
    assert [record["usage"] for record in records] == [{"in": 3, "out": 5}]


@pytest.mark.parametrize("ending", ["closed", "cut off", "dropped"])
def test_a_stream_that_ends_early_is_recorded_once(server, client, records, ending):
    response = client.send(client.build_request("POST", "/stream", **POST), stream=True)
    chunks = response.iter_bytes()
    next(chunks)
    if ending == "closed":
        response.close()
    elif ending == "cut off":
        server.go_on.set()
        with pytest.raises(httpx2.RemoteProtocolError):
            next(chunks)
    else:
        del response, chunks
        gc.collect()
    assert [record["response_model"] for record in records] == ["first"]


def test_a_call_with_no_response_fails_as_it_would_and_is_recorded(client, records):
    with pytest.raises(httpx2.RemoteProtocolError):
        client.post("/dead", **POST)
    [record] = records
    assert (record["request_fp"], "status" in record) == (fingerprint(BODY), False)


def test_a_sink_that_raises_is_a_warning(server, caplog):
    with attach(httpx2.Client(trust_env=False), lambda _: int("secret")) as client:
        assert client.post(f"{server.url}/plain", **POST).content == REPLY
    assert caplog.messages == ["recording failed: ValueError"]


def test_a_one_time_stream_is_sent_whole_with_a_warning(server, client, caplog):
    headers = JSON_TYPE | {"content-length": str(len(BODY))}
    client.post("/plain", content=iter([BODY]), headers=headers)
    assert server.bodies == [BODY]
    assert caplog.messages == ["recording failed: the body is a one-time stream"]


def test_an_upload_and_an_empty_body_are_left_alone(client, records):
    client.post("/plain", content=BODY)
    client.post("/plain", headers=JSON_TYPE)
    assert records == []
