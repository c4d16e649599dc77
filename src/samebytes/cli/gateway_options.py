"""The options that `record` and `audit` share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from samebytes.recording.options import GatewayOptions
from samebytes.recording.stand_in.script import read_script


def gateway_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as one argument, `gateway`."""

    @click.option(
        "--tools",
        metavar="GLOB",
        multiple=True,
        help="Call each tool whose name matches, once in a conversation. It really runs. Repeats.",
    )
    @click.option("--replies", metavar="FILE", help="A script of replies, a line for each turn.")
    @click.option(
        "--forward",
        is_flag=True,
        help="Pass each call on to where its variable pointed, or to what --upstream names.",
    )
    @click.option(
        "--upstream",
        metavar="PROVIDER[=URL]",
        multiple=True,
        help="Where --forward sends a provider's calls, as in --upstream openai. Repeats.",
    )
    @wraps(command)
    def with_gateway(
        tools: tuple[str, ...],
        replies: str | None,
        forward: bool,
        upstream: tuple[str, ...],
        **others: Any,
    ) -> None:
        if upstream and not forward:
            raise click.UsageError("--upstream says where --forward sends calls; give both")
        if forward and (tools or replies):
            raise click.UsageError("--tools and --replies are for the stand-in, not for --forward")
        script = None if replies is None else read_script(replies)
        command(gateway=GatewayOptions(forward, upstream, tools, script, replies), **others)

    return with_gateway
