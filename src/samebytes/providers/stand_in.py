"""The response that stands in for a provider's, in the API that a request's path names."""

import re
from collections.abc import Callable
from typing import Any

from samebytes.providers import APIS, path_of, requested_model
from samebytes.providers.common.replies import PLAIN_TEXT, Conversation, Reply, Request, Response

_UNNAMED_MODEL = "stand-in"


def stand_in(
    url: str,
    body: Any,
    choose: Callable[[Conversation], Reply] = lambda _: Reply(PLAIN_TEXT),
    held: dict[str, Any] | None = None,
) -> Response | None:
    """None if the path is of no API that we know."""
    model = requested_model(body, url) or _UNNAMED_MODEL
    members = body if isinstance(body, dict) else {}
    request = Request(url.partition("?")[2], members, model, choose, {} if held is None else held)
    for api in APIS.values():
        for ending, respond in api.replies.items():
            if re.search(f"(?:{ending})$", path_of(url)):
                return respond(request)
    return None
