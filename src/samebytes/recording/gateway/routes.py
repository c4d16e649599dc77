"""Where a program is pointed, and where each of its calls was meant to go.

Each base-URL variable has a path of its own on the gateway. A destination comes from the
environment or `--upstream` alone: a request can pick a variable, and add to the end of its path.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

import httpx2

from samebytes.providers.endpoints import (
    ENDPOINTS,
    Endpoint,
    offline_settings,
    public_path,
    public_url,
    sdk_settings,
)
from samebytes.recording.gateway.server import HOST
from samebytes.system.problem import Problem

_NO_PROXY = ("no_proxy", "NO_PROXY")
# Whatever a server might take for a way up, or for the start of a host's name.
_WAY_OUT = re.compile(r"[/\\]\.\.|/\./|//|^/\\|#")


class Route(NamedTuple):
    variable: str
    prefix: str  # the path in the variable's new value
    locate: Callable[[str], str]  # from what an SDK adds to that, to the URL that it stands for
    why_not_forwarded: str | None = None  # set if the user has not named that URL


def routes_for(
    environment: Mapping[str, str], token: str, upstreams: Iterable[str] = ()
) -> list[Route]:
    """`upstreams` holds the values of `--upstream`."""
    named = dict(_upstream(text, environment) for text in upstreams)
    return [
        _route(endpoint, variable, f"/{token}/{variable}{ending}", environment, named)
        for endpoint in ENDPOINTS
        for variable, ending in endpoint.variables.items()
    ]


def find_destination(
    routes: list[Route], path: str, query: bytes
) -> tuple[Route, httpx2.URL] | None:
    for route in routes:
        rest = path.removeprefix(route.prefix)
        if rest != path and rest[:1] in ("", "/") and not _WAY_OUT.search(unquote(rest)):
            with suppress(httpx2.InvalidURL, UnicodeError):
                url = route.locate(rest)
                joint = "&" if "?" in url else "?"
                return route, httpx2.URL(f"{url}{joint}{query.decode()}" if query else url)
    return None


def variables_for(
    routes: list[Route], port: int, environment: Mapping[str, str], forward: bool
) -> dict[str, str | None]:
    """What to change in a program's environment. None unsets a variable."""
    variables = sdk_settings(environment)
    if not forward:
        variables |= offline_settings(environment)
    # Where no variable names a proxy, NO_PROXY would make Python drop the system's.
    if any(value for name, value in environment.items() if name.lower().endswith("_proxy")):
        for name, other in (_NO_PROXY, _NO_PROXY[::-1]):
            hosts = environment.get(name) or environment.get(other)
            variables[name] = hosts if hosts == "*" else ",".join(filter(None, (hosts, HOST)))
    return variables | {route.variable: f"http://{HOST}:{port}{route.prefix}" for route in routes}


def _upstream(text: str, environment: Mapping[str, str]) -> tuple[str, str | None]:
    """The provider's name, and its URL if one is given."""
    name, has_url, url = text.partition("=")
    endpoint = next((each for each in ENDPOINTS if each.name == name), None)
    if endpoint is None:
        names = ", ".join(each.name for each in ENDPOINTS)
        raise Problem(f"--upstream takes PROVIDER or PROVIDER=URL, and the providers are {names}")
    if has_url:
        return name, _checked(url, f"--upstream {name}")
    if not public_url(endpoint, environment):
        raise Problem(
            f"{name} has an address for each account or region; give --upstream {name}=URL"
        )
    return name, None


def _route(
    endpoint: Endpoint,
    variable: str,
    prefix: str,
    environment: Mapping[str, str],
    upstreams: Mapping[str, str | None],
) -> Route:
    ending = endpoint.variables[variable]
    if given := _given_url(endpoint, variable, environment, upstreams.get(endpoint.name)):
        url, its_ending = given
        base, mark, query = url.partition("?")
        base = base.rstrip("/")
        if base.endswith(its_ending):
            base = base.removesuffix(its_ending) + ending
        return Route(variable, prefix, lambda rest: f"{base}{rest}{mark}{query}")

    public = public_url(endpoint, environment)
    origin = public or f"https://{endpoint.name}.invalid"  # a record must name some address
    advice = f"--upstream {endpoint.name}=URL"
    if public:
        advice += f", or --upstream {endpoint.name} for {public}"
    refusal = f"a call was not forwarded, since {variable} was not set; set it, or give {advice}"
    return Route(
        variable,
        prefix,
        lambda rest: origin + public_path(endpoint, ending + rest),
        None if endpoint.name in upstreams else refusal,
    )


def _given_url(
    endpoint: Endpoint, variable: str, environment: Mapping[str, str], upstream: str | None
) -> tuple[str, str] | None:
    """The base URL that the user gave, and what the variable that it was meant for ends in."""
    if upstream:
        return upstream, next(iter(endpoint.variables.values()))
    # An SDK that reads two variables prefers one, and would have fallen back on the other.
    for source in filter(None, (variable, *endpoint.variables, endpoint.fallback_variable)):
        if value := environment.get(source, "").strip():
            return _checked(value, source), endpoint.variables.get(source, "")
    return None


def _checked(value: str, source: str) -> str:
    with suppress(httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL(value)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16:
            return str(url.copy_with(fragment=None))
    raise Problem(f"{source} is not a whole http:// or https:// address; mend it or leave it out")
