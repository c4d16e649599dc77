"""The reply that stands in for a provider's, in the API that a request's path names."""

import re
from typing import Any

from samebytes.providers import APIS, path_of, requested_model
from samebytes.providers.common.replies import Asked, StandIn

_UNNAMED_MODEL = "stand-in"


def stand_in(url: str, body: Any) -> StandIn | None:
    """The smallest valid reply to a request, or None if its path is of no API that we know."""
    model = requested_model(body, url) or _UNNAMED_MODEL
    query = url.partition("?")[2]
    asked = Asked(path_of(url), query, body if isinstance(body, dict) else {}, model)
    for api in APIS.values():
        for ending, reply in api.replies.items():
            if re.search(f"(?:{ending})$", asked.path):
                return reply(asked)
    return None
