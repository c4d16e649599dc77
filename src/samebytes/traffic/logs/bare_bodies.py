"""Request bodies with nothing around them."""

from typing import Any

from samebytes.traffic.logs.call import Call, NotACall
from samebytes.traffic.providers import is_request, is_response


def read_line(line: dict[str, Any], _source: str) -> Call | NotACall | None:
    if is_response(line):
        return NotACall("a response, not a request")
    return Call(body=line, is_bare=True) if is_request(line) else None
