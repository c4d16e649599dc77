"""See ../hooks.py."""

import json
import sys
import time
from pathlib import Path

import httpx2
from llm_record import attach

CALLS, BODY = int(sys.argv[1]), Path(sys.argv[2]).read_bytes()
HEADERS = {"content-type": "application/json"}


def answer(_request):
    reply = iter([b'{"model":"m","usage":{"input_tokens":1}}'])
    return httpx2.Response(200, headers=HEADERS, content=reply)


def seconds(client):
    start = time.process_time()
    for _ in range(CALLS):
        client.post("http://localhost/v1/messages", headers=HEADERS, content=BODY)
    return time.process_time() - start


plain, hooked = (httpx2.Client(transport=httpx2.MockTransport(answer)) for _ in range(2))
attach(hooked, json.dumps)
for _ in range(10):
    print(seconds(hooked) - seconds(plain))
