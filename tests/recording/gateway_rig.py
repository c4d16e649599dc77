"""A real gateway process, and an upstream on loopback that does what a request's path says."""

import gzip
import json
import os
import shlex
import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from support import SAMEBYTES

from samebytes.providers.endpoints import ENDPOINTS, KEYS, OPTIONAL_KEYS

FIRST = b'data: {"id":"r1","model":"first","choices":[]}\n\n'
LAST = b'data: {"id":"r1","model":"last","choices":[],"usage":{"prompt_tokens":9}}\n\n'
TIMEOUT = 60


class Received(NamedTuple):
    method: str
    target: str
    headers: dict
    body: bytes


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.received.append(Received(self.command, self.path, headers, body))
        getattr(self, "act_" + self.headers.get("act", "answer"))()

    do_GET = do_CONNECT = do_POST

    def act_answer(self):
        self.begin(200, {"Set-Cookie": "crumb=from-upstream", "Keep-Alive": "timeout=1"})
        self.chunks(FIRST, LAST, b"")

    def act_gzip(self):
        packed = gzip.compress(FIRST + LAST)
        self.begin(200, {"Content-Encoding": "gzip"})
        self.chunks(packed[:30], packed[30:], b"")

    def act_pause(self):
        self.begin(200)
        self.chunks(FIRST)
        self.server.go_on.wait(TIMEOUT)
        with suppress(OSError):
            self.chunks(LAST, b"")

    def act_late(self):
        time.sleep(0.3)
        self.act_answer()

    def act_stall(self):
        self.begin(200)
        self.chunks(FIRST)
        self.act_say_nothing()

    def act_say_nothing(self):
        with suppress(OSError):
            self.rfile.read(1)
        self.server.hung_up.set()
        self.close_connection = True

    def act_die(self):
        self.begin(200)
        self.chunks(FIRST)
        self.close_connection = True

    def act_echo_badly(self):
        self.wfile.write(f"HTTP/1.1 {self.headers['Authorization']}\r\n\r\n".encode())
        self.close_connection = True

    def act_redirect(self):
        self.begin(307, {"Location": self.headers["to"]})
        self.chunks(b"")

    def begin(self, status, headers=None):
        self.send_response(status)
        usual = {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()

    def chunks(self, *chunks):
        for chunk in chunks:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.received = []
        self.go_on, self.hung_up = threading.Event(), threading.Event()


@contextmanager
def loopback_server():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.go_on.set()
            server.shutdown()


def without_providers():
    """Our environment, less any key, base URL or proxy of whoever runs the tests."""
    base_urls = (name for each in ENDPOINTS for name in each.variables)
    known = {*KEYS, *OPTIONAL_KEYS, *base_urls, "SAMEBYTES_KEY"}
    return {
        name: value
        for name, value in os.environ.items()
        if name not in known and not name.startswith("AWS_") and "proxy" not in name.lower()
    } | {"AWS_EC2_METADATA_DISABLED": "true"}


def pointed_at(url):
    """An environment in which every variable names `url`, so that --forward can go nowhere else."""
    suffixes = (pair for endpoint in ENDPOINTS for pair in endpoint.variables.items())
    return without_providers() | {name: url + suffix for name, suffix in suffixes}


def restore_signals():
    """Tests that run in the background, or under nohup, inherit these as ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def records_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def eventually(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


class Served:
    """`samebytes record` with no command."""

    def __init__(self, process, log, errors):
        self.process, self.log, self.errors = process, log, errors
        self.variables = {}
        for line in process.stdout:
            name, _, value = shlex.split(line)[1].partition("=")
            self.variables[name] = value
            if name == list(ENDPOINTS[-1].variables)[-1]:
                break
        self.base = self.variables["OPENAI_BASE_URL"]
        self.url = self.base + "/chat/completions"

    def records(self):
        return records_in(self.log)

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(TIMEOUT)


@contextmanager
def served(folder, environment, *options):
    log, errors = folder / "calls.jsonl", folder / "errors.txt"
    command = [*SAMEBYTES, "record", "--output", os.fspath(log), *options]
    with (
        errors.open("ab") as stderr,
        subprocess.Popen(
            command,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=stderr,
            text=True,
            preexec_fn=restore_signals,
        ) as process,
    ):
        try:
            yield Served(process, log, errors)
        finally:
            process.kill()
