"""What the Python wrappers share. Nothing is sent: the HTTP client only notes each body."""

import json
import sys

import httpx2

sent = []


def _note(request):
    sent.append(json.loads(request.content))
    return httpx2.Response(400, json={"error": {"message": "noted"}})


TRANSPORT = httpx2.MockTransport(_note)
NOWHERE = {"api_key": "dummy", "base_url": "http://127.0.0.1:9/v1", "max_retries": 0}


def holds(whole, part):
    """Whether a body has all that a request has. A package may add its defaults."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(name in whole and holds(whole[name], part[name]) for name in part)
    if isinstance(part, list) and isinstance(whole, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def answer_lines(call, keys):
    """`call` gives the package a request, and its store appends the key to `keys`."""
    for line in sys.stdin:
        sent.clear()
        keys.clear()
        try:
            call(json.loads(line))
        except Exception as error:  # the 400 above, or a request that the package cannot take
            print(type(error).__name__, file=sys.stderr)
        print(keys[0] if keys and sent and holds(sent[0], json.loads(line)) else "")
