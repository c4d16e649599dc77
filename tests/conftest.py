"""Logs on disk, and a provider on loopback, whose behaviour the model in a request chooses."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings
from samples import command, lines

from samebytes.logs.reader import Reader

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=200, database=None
)
settings.load_profile("seeded")

CHAT_USAGE = {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 4}}
RESPONSES_USAGE = {"input_tokens": 9, "input_tokens_details": {"cached_tokens": 4}}
ANTHROPIC_USAGE = {"input_tokens": 5, "cache_read_input_tokens": 4, "output_tokens": 1}


def answers(path, model):
    """The whole response, and the events of a streamed one."""
    if path.endswith("/messages"):
        whole = {"type": "message", "model": model, "content": [], "usage": ANTHROPIC_USAGE}
        delta = {"type": "message_delta", "delta": {}, "usage": {"output_tokens": 7}}
        return whole, [{"type": "message_start", "message": whole}, delta, {"type": "message_stop"}]
    if path.endswith("/responses"):
        whole = {"model": model, "output": [], "usage": RESPONSES_USAGE}
        created = {"type": "response.created", "response": whole | {"usage": None}}
        return whole, [created, {"type": "response.completed", "response": whole}]
    whole = {"model": model, "choices": [], "usage": CHAT_USAGE}
    return whole, [whole | {"usage": None}, whole, "[DONE]"]


def as_event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, "application/json", [b'{"data": []}'])

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(sent)
        self.server.headers.append(dict(self.headers))
        body = json.loads(sent)
        model = body["model"]
        if "busy" in model and self.headers["x-stainless-retry-count"] == "0":
            self.answer(429, "application/json", [b'{"error": {}}'], {"retry-after-ms": "1"})
            return
        whole, events = answers(self.path.partition("?")[0], f"{model}-2026")
        streamed = body.get("stream")
        chunks = list(map(as_event, events)) if streamed else [json.dumps(whole).encode()]
        kind = "text/event-stream" if streamed else "application/json"
        if "gzip" in model:
            packed = gzip.compress(b"".join(chunks))
            self.answer(200, kind, [packed[:25], packed[25:]], {"Content-Encoding": "gzip"})
        else:
            self.answer(200, kind, chunks, stall="stall" in model)

    def answer(self, status, kind, chunks, headers=None, stall=False):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(chunk)
            if stall:
                self.server.released.wait()
                return

    def log_message(self, *_):
        pass


class Provider(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received, self.headers = [], []
        self.released = threading.Event()


@pytest.fixture
def provider():
    with Provider() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def drift(tmp_path):
    def drift(old, new, flags=("--jsonl",)):
        for name, log in (("a", old), ("b", new)):
            (tmp_path / name).write_text(log if isinstance(log, str) else lines(log))
        return command("drift", *flags, tmp_path / "a", tmp_path / "b")

    return drift


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(data):
        (tmp_path / "log").write_bytes(data.encode() if isinstance(data, str) else data)
        complaints = []
        return list(Reader(complaints.append).calls(["log"])), complaints

    return read
