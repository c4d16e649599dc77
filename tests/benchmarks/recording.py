"""Prints what recording costs a call: the Recorder's CPU, and the gateway's delay.

An argument names the Python of another installation, whose Recorder is then measured in turn with
this one's.
"""

import http.client
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count, islice
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
from workloads import request

import samebytes

ANSWER = b'{"model":"m","usage":{"input_tokens":1}}'
PATH = "/v1/messages"
ROUNDS = 5
CALLS = 400
REQUEST = request(tools=20, messages=80, message_size=800)


def bodies():
    for number in count():
        last = {"role": "user", "content": f"Turn {number:06}"}
        yield json.dumps(REQUEST | {"messages": [*REQUEST["messages"], last]}).encode()


def cpu_of(client, body):
    start = time.thread_time()
    client.post("http://127.0.0.1" + PATH, content=body)
    return time.thread_time() - start


def print_recorder_costs(folder):
    """Run as a child, perhaps by an older release."""
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, content=iter([ANSWER])))
    for name, keep_body, key in (("Plain", False, ""), ("Body", True, ""), ("Outline", False, "k")):
        os.environ["SAMEBYTES_KEY"] = key
        log = Path(folder, "recorded.jsonl")
        plain, watched = (httpx2.Client(transport=transport) for _ in "ab")
        samebytes.Recorder(log, keep_body).attach(watched)
        sent = list(islice(bodies(), 100))
        added = [cpu_of(watched, body) - cpu_of(plain, body) for body in sent]
        log.unlink()
        print(json.dumps([name, len(sent[0]), statistics.median(added)]))


def recorder_table(folder, other):
    pythons = [sys.executable, *other]
    best = {}
    for python in pythons * ROUNDS:
        lines = subprocess.check_output([python, __file__, "--recorder", folder]).splitlines()
        for name, size, seconds in map(json.loads, lines):
            row = best.setdefault((name, size), {})
            row[python] = min(seconds, row.get(python, seconds))
    more = " The other release, ms | Ratio |" * len(other)
    print(f"| Recorder, to a file | Body, KB | CPU added to a call, ms |{more}")
    print("|---|--:|--:|" + "--:|--:|" * len(other))
    for (name, size), row in best.items():
        ours = row[sys.executable]
        theirs = "".join(f" {row[each] * 1e3:.2f} | {ours / row[each]:.2f} |" for each in other)
        print(f"| {name} | {size / 1e3:.0f} | {ours * 1e3:.2f} |{theirs}")


def serve_on_the_gateway_s_server(upstream):
    """Run as a child: the provider, or else a pass-through to `upstream` that does nothing more."""
    from samebytes.recording.gateway.server import listening

    transport = httpx2.AsyncHTTPTransport()

    async def app(scope, receive, send):
        messages = [await receive()]
        while messages[-1]["more_body"]:
            messages.append(await receive())
        if upstream:
            body = b"".join(message["body"] for message in messages)
            call = httpx2.Request("POST", upstream + PATH, headers=scope["headers"], content=body)
            response = await transport.handle_async_request(call)
        else:
            response = httpx2.Response(200, stream=httpx2.ByteStream(ANSWER))
        await send({"type": "http.response.start", "status": 200, "headers": response.headers.raw})
        async for chunk in response.aiter_raw():
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body"})

    with listening(app) as port:
        print(f"ANTHROPIC_BASE_URL=http://127.0.0.1:{port}", flush=True)
        sys.stdin.read()


@contextmanager
def server(*arguments, environment=None):
    """Yields the base URL that it prints."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, *arguments], env=environment, **pipes) as process:
        try:
            line = next(line for line in process.stdout if b"ANTHROPIC_BASE_URL=" in line)
            yield line.decode().strip().partition("=")[2]
        finally:
            process.terminate()


def wait_for_first_byte(connection, path, body):
    start = time.perf_counter()
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    first = response.read(1)
    seconds = time.perf_counter() - start
    assert first + response.read() == ANSWER
    return seconds


def gateway_table(folder):
    from samebytes.providers.endpoints import ENDPOINTS

    body = next(bodies())
    with ExitStack() as stack:
        provider = stack.enter_context(server(__file__, "--serve", ""))
        variables = {name: provider for endpoint in ENDPOINTS for name in endpoint.variables}
        record = ["-m", "samebytes", "record", "--forward", "--output", f"{folder}/calls.jsonl"]
        urls = {
            "Straight to the provider": provider,
            "A bare pass-through": stack.enter_context(server(__file__, "--serve", provider)),
            "The gateway": stack.enter_context(server(*record, environment=os.environ | variables)),
        }
        ways = {}
        for name, url in urls.items():
            parts = urlsplit(url)
            connection = stack.enter_context(closing(http.client.HTTPConnection(parts.netloc)))
            connection.connect()
            connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            ways[name] = connection, parts.path + PATH
        turns = [[wait_for_first_byte(*way, body) for way in ways.values()] for _ in range(CALLS)]
    straight, bare, _ = medians = list(map(statistics.median, zip(*turns, strict=True)))
    print(f"\n| A call of {len(body) / 1e3:.0f} KB | First byte, ms | Added, ms | Over bare |")
    print("|---|--:|--:|--:|")
    for name, seconds in zip(ways, medians, strict=True):
        added = seconds - straight
        ratio = added / (bare - straight)
        print(f"| {name} | {seconds * 1e3:.2f} | {added * 1e3:.2f} | {ratio:.2f} |")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--recorder", scratch]:
            print_recorder_costs(scratch)
        case ["--serve", upstream]:
            serve_on_the_gateway_s_server(upstream)
        case other:
            with tempfile.TemporaryDirectory() as scratch:
                recorder_table(scratch, other)
                gateway_table(scratch)
