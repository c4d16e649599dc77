"""The log record of one call, from the bytes that were sent and received."""

import json
import os
import re
from typing import Any
from urllib.parse import unquote, urlsplit

from llm_fingerprint._canonical import Refusal, fingerprint_of, read
from llm_fingerprint._outline import outline_of
from llm_record._reply import Reply, at, parse

Record = dict[str, Any]

# Gemini and Vertex, Bedrock, and Azure name the model in the path.
MODEL_IN_PATH = re.compile(
    r"/models/([^/]+):\w+$|/model/(.+)/(?:converse|invoke)[a-z-]*$|/deployments/([^/]+)/"
)


def record(
    body: bytes,
    response: bytes | None = None,
    template_version: str | None = None,
    *,
    url: str | None = None,
    key: str | None = None,
) -> Record:
    """One line of a samebytes log, as a dict. It holds no prompt text, and no body makes it raise.

    `response` is the response's body: JSON, or a whole event stream. It is None if none came.
    It has an outline if there is a `key`, which is by default the variable SAMEBYTES_KEY.
    """
    reply = Reply()
    reply.feed(response or b"")
    return record_of(body, reply, url, key, {"template_version": template_version})


def record_of(body: bytes, reply: Reply, url: str | None, key: str | None, more: Record) -> Record:
    reply.end()
    url = url and _without_secrets(url)
    key = os.environ.get("SAMEBYTES_KEY") if key is None else key
    request_fp = refused = outline = None
    try:
        value = read(body)
        request_fp = fingerprint_of(value)
    except Refusal as refusal:
        value, refused = parse(body), refusal.code
    if request_fp and key:
        outline = outline_of(value, key)
    required = {
        "request_fp": request_fp,
        "template_version": None,
        "requested_model": _requested_model(value, url),
        "response_model": reply.model,
    }
    optional = {
        "refused": refused,
        "url": url,
        **more,
        "usage": reply.usage or None,
        "outline": outline,
    }
    return required | {name: member for name, member in optional.items() if member is not None}


def span_attributes(record: Record) -> dict[str, str | int]:
    """The record as an OpenTelemetry span's attributes: `samebytes.NAME`, objects as JSON text."""
    return {
        f"samebytes.{name}": json.dumps(member) if isinstance(member, dict) else member
        for name, member in record.items()
        if member is not None
    }


def _without_secrets(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _requested_model(body: object, url: str | None) -> str | None:
    if isinstance(model := at(body, "model"), str):
        return model
    found = MODEL_IN_PATH.search(url or "")
    return unquote("".join(found.groups(""))) if found else None
