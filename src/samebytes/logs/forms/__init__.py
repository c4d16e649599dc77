"""The forms in which a log can hold a call.

A form is a function that is offered each object in a log. It returns None if the object is not of
its form, and otherwise a list of the calls in it. To add one, write a file like bedrock.py, list
its function in FORMS, and give it a row in docs/reference/logs.md.
"""

from collections.abc import Callable

from samebytes.logs.call import BadCall, Call
from samebytes.logs.finder import Found
from samebytes.logs.forms import (
    attributes,
    bare_bodies,
    bedrock,
    cassettes,
    har,
    labelled_bodies,
    recorded_requests,
    records,
)

# The first that takes an object reads it.
FORMS: list[Callable[[Found], list[Call | BadCall] | None]] = [
    records.calls,
    attributes.calls,
    har.calls,
    cassettes.calls,
    bedrock.calls,
    recorded_requests.calls,
    labelled_bodies.calls,
    bare_bodies.calls,
]
