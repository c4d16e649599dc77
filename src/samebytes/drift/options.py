"""How two logs are compared."""

from typing import NamedTuple

from samebytes.drift.outlines import as_outline
from samebytes.logs.call import Call


class Options(NamedTuple):
    ignore: tuple[str, ...] = ()
    ignore_url: bool = False
    as_outlines: bool = False  # one log has nothing else, so the other is taken in that form

    def prepared(self, call: Call) -> Call:
        """The call as it is compared."""
        return as_outline(call) if self.as_outlines else call
