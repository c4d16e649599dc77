"""A call's URL, as runs are compared by it and as a baseline keeps it."""

import re
from functools import lru_cache
from hashlib import sha256
from urllib.parse import unquote, urlsplit

from samebytes.providers import api_of, model_in_url

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# What `record` puts before a path: a random word, and the variable that was used.
_GATEWAY_PREFIX = re.compile(r"/[^/]+/[A-Z]+(_[A-Z0-9]+)+(?=/)")
_PUBLIC_STEP = re.compile(r"|v\d(alpha|beta)?\d?|~[0-9a-f]{16}")


@lru_cache(maxsize=256)
def without_secrets(url: str) -> str:
    """A base URL's path may hold a token, so each step before the API's own becomes a digest.

    The port goes too, since a local server's differs from run to run.
    """
    parts = urlsplit(url)
    host, path = parts.hostname, parts.path
    if host in _LOOPBACK:
        gateway = _GATEWAY_PREFIX.match(path)
        host, path = (None, path[gateway.end() :]) if gateway else ("localhost", path)
    steps = path.split("/")
    start = next(n for n in range(len(steps), -1, -1) if _says_as_much(steps[n:], path) or not n)
    path = "/".join([*map(_hidden, steps[:start]), *steps[start:]])
    return f"//{f'[{host}]' if ':' in host else host}{path}" if host else path


def path_less_model(url: str) -> str:
    return unquote(urlsplit(url).path).replace(model_in_url(url) or "", "")


def _says_as_much(last_steps: list[str], path: str) -> bool:
    end = "/" + "/".join(last_steps)
    return api_of({}, end) is api_of({}, path) and model_in_url(end) == model_in_url(path)


def _hidden(step: str) -> str:
    if _PUBLIC_STEP.fullmatch(step):
        return step
    return "~" + sha256(unquote(step).encode(errors="surrogatepass")).hexdigest()[:16]
