"""Where a program is pointed, and where each of its calls was meant to go.

Each base-URL variable has a path of its own on the gateway. A destination comes from the
environment alone: a request can pick a variable, and add to the end of its path.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

import httpx2

from samebytes.files.problem import Problem
from samebytes.traffic.providers import ENDPOINTS
from samebytes.traffic.providers.common.wire import Endpoint

HOST = "127.0.0.1"
_NO_PROXY = ("no_proxy", "NO_PROXY")
# Whatever a server might take for a way up, or for the start of a host's name.
_WAY_OUT = re.compile(r"[/\\]\.\.|/\./|//|^/\\|#")


class Route(NamedTuple):
    variable: str
    prefix: str  # the path in the variable's new value
    locate: Callable[[str], str]  # from what an SDK adds to that, to the URL that it stands for


def routes_for(environment: Mapping[str, str], token: str) -> list[Route]:
    return [
        Route(variable, f"/{token}/{variable}{suffix}", _locator(endpoint, variable, environment))
        for endpoint in ENDPOINTS
        for variable, suffix in endpoint.variables.items()
    ]


def find_destination(routes: list[Route], path: str, query: bytes) -> httpx2.URL | None:
    for route in routes:
        rest = path.removeprefix(route.prefix)
        if rest != path and rest[:1] in ("", "/") and not _WAY_OUT.search(unquote(rest)):
            with suppress(httpx2.InvalidURL, UnicodeError):
                url = route.locate(rest)
                joint = "&" if "?" in url else "?"
                return httpx2.URL(f"{url}{joint}{query.decode()}" if query else url)
    return None


def variables_for(
    routes: list[Route], port: int, environment: Mapping[str, str], forward: bool
) -> dict[str, str]:
    """What to add to a program's environment."""
    variables = {route.variable: f"http://{HOST}:{port}{route.prefix}" for route in routes}
    if not forward:
        for endpoint in ENDPOINTS:
            dummies = endpoint.dummy_keys.items()
            variables |= {name: key for name, key in dummies if not environment.get(name)}
    for name, other in (_NO_PROXY, _NO_PROXY[::-1]):
        hosts = environment.get(name) or environment.get(other)
        variables[name] = hosts if hosts == "*" else ",".join(filter(None, (hosts, HOST)))
    return variables


def _locator(
    endpoint: Endpoint, variable: str, environment: Mapping[str, str]
) -> Callable[[str], str]:
    suffix = endpoint.variables[variable]
    # An SDK that reads two variables prefers one. Setting that one must not send a call for a
    # private host to the provider.
    for source in (variable, *endpoint.variables):
        if value := environment.get(source, "").strip():
            break
    else:
        return lambda rest: endpoint.default_target(suffix + rest, environment)
    base, mark, query = _checked(source, value).partition("?")
    base = base.rstrip("/")
    if base.endswith(endpoint.variables[source]):
        base = base.removesuffix(endpoint.variables[source]) + suffix
    return lambda rest: f"{base}{rest}{mark}{query}"


def _checked(variable: str, value: str) -> str:
    with suppress(httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL(value)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16:
            return str(url.copy_with(fragment=None))
    raise Problem(f"{variable} is not a whole http:// or https:// address; mend it or unset it")
