"""Recording a program in any language, by running it behind the gateway."""

import os
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from samebytes.recording.exchange import Sink, logger
from samebytes.recording.gateway.app import Gateway
from samebytes.recording.gateway.routes import routes_for, variables_for
from samebytes.recording.gateway.server import listening
from samebytes.recording.options import GatewayOptions
from samebytes.system.printable import count, visible
from samebytes.system.problem import Problem
from samebytes.system.program import POLL_SECONDS, run_program, signals_noted

Variables = dict[str, str | None]  # None unsets one
# dotnet would leave them running, which looks like a job that has not finished.
_NO_BUILD_SERVERS = {"MSBUILDDISABLENODEREUSE": "1", "UseSharedCompilation": "false"}


def run_behind_gateway(
    command: Sequence[str],
    sink: Sink,
    *,
    keep_body: bool,
    options: GatewayOptions,
    on_output: Callable[[bytes], None] | None = None,
) -> int:
    """The command's exit status. A `Problem` if there was no call, or one has no record.

    `on_output` takes each line of the command's output and errors, with its line end. It and `sink`
    are called from other threads, each for one thing at a time, and never after this returns.
    """
    with (
        signals_noted() as signals,
        _open_gateway(sink, keep_body, options) as (gateway, variables),
    ):
        changed = {**_NO_BUILD_SERVERS, **os.environ, **variables}
        environment = {name: value for name, value in changed.items() if value is not None}
        status = run_program(command, environment, signals, on_output)
    if signals:
        raise KeyboardInterrupt(signals[0])
    failed = f"the command failed with status {status} before it made one"
    elsewhere = (
        "the program may set its base URL in code or from a file, mock its HTTP client, or run "
        "in a container; have it take the URL from its SDK's variable"
    )
    _expect_records(gateway, failed if status else elsewhere)
    if not status:
        gateway.stand_in.expect_all_answered()
    return status


def serve_until_interrupted(
    sink: Sink,
    *,
    keep_body: bool,
    options: GatewayOptions,
    on_ready: Callable[[Variables], None],
) -> None:
    """`on_ready` takes the variables that point a program at the gateway."""
    with (
        signals_noted() as signals,
        _open_gateway(sink, keep_body, options) as (gateway, variables),
    ):
        on_ready(variables)
        while not signals:
            time.sleep(POLL_SECONDS)
    _expect_records(gateway, "set the variables where the program runs, before it starts")
    gateway.stand_in.expect_all_answered()


@contextmanager
def _open_gateway(
    sink: Sink, keep_body: bool, options: GatewayOptions
) -> Iterator[tuple[Gateway, Variables]]:
    """After the block all is recorded."""
    # Web pages and other users can reach loopback too. They cannot guess this.
    routes = routes_for(os.environ, secrets.token_hex(8), options.upstreams)
    with closing(Gateway(routes, sink, keep_body, options)) as gateway, listening(gateway) as port:
        yield gateway, variables_for(routes, port, os.environ, options.forward)
    for notice in gateway.stand_in.notices():
        logger.warning("samebytes: %s", visible(notice))


def _expect_records(gateway: Gateway, likely_reason: str) -> None:
    if not gateway.calls:
        if gateway.requests:
            likely_reason = f"it saw {count(gateway.requests, 'request')}, but no call to a model"
        raise Problem(f"no call reached the gateway: {likely_reason}")
    if lost := gateway.calls - gateway.recorded:
        raise Problem(f"{lost:,} of {count(gateway.calls, 'call')} left no record, as said above")
