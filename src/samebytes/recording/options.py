"""How the gateway is to answer, as the user of `record` or `audit` has said."""

from typing import NamedTuple

from samebytes.recording.stand_in.script import Script


class GatewayOptions(NamedTuple):
    forward: bool = False
    upstreams: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    script: Script | None = None
    script_file: str | None = None
