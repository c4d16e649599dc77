"""What is kept of a call until its pair is known: labels and digests."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from samebytes._fast import fingerprint, fingerprint_json
from samebytes.drift.urls import without_secrets
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.prompts.blocks import Outline, cut, restore
from samebytes.prompts.logged_blocks import BadBlocks, outline_of
from samebytes.providers import APIS, api_of, model_in_url
from samebytes.reference.errors import InputError
from samebytes.values.exact_json import decode, dump
from samebytes.values.pointers import is_ignored, without


class Summary(NamedTuple):
    number: int
    case: str | None
    template_version: str | None
    requested_model: str | None
    response_model: str | None
    url: str | None  # without secrets
    url_model: str | None  # unless the model is ignored
    headers: str | None  # a digest of those that shape the prompt, if they are known
    refused: str | None
    logged: str | None
    hashed: str | None  # the body's fingerprint, if the log has the true body
    heeded: str | None  # the same, less what is ignored
    # Where the shelf has them. Equal bytes have one key.
    body_key: bytes | None
    blocks_key: bytes | None

    @property
    def fingerprint(self) -> str | None:
        return self.hashed or self.logged

    @property
    def is_readable(self) -> bool:
        return (self.logged, self.hashed, self.refused) != (None, None, None)


def request_of(
    call: Call, reader: Reader, ignore: tuple[str, ...], shelve: Callable[[bytes], bytes]
) -> Summary:
    """Tells the reader what is wrong with the call. Its bulk goes to `shelve`, for a key."""
    hashed = heeded = body_key = None
    try:
        if call.has_true_body and call.refused is None:
            is_text = isinstance(call.body, str)
            hashed = heeded = (fingerprint_json if is_text else fingerprint)(call.body)
            if ignore:
                heeded = fingerprint(without(call.body_value(), ignore))
            body_key = shelve(call.body.encode() if is_text else dump(call.body))
        elif call.request_fp is None and call.refused is None:
            reader.reject(call, "the record has neither a request_fp nor the body that was sent")
        elif call.refused is None and call.fingerprint is None:
            reader.reject(call, "its request_fp is not a hash; mend what logs it")
    except InputError as error:
        reader.reject_body(call, error.code)
    try:
        if call.headers and hashed:  # which are kept only as a digest, among the blocks
            outline = outline_of(call, call.body_value())
        else:
            outline = None if call.blocks is None else outline_of(replace(call, body=None), None)
    except BadBlocks as damage:
        outline = None
        if hashed is None:
            reader.reject(call, str(damage))
    heeds_model = not any(
        is_ignored(f"/{api.recognition.model_member}", ignore) for api in APIS.values()
    )
    return Summary(
        call.number,
        call.case,
        call.template_version,
        call.requested_model,
        call.response_model,
        call.url and without_secrets(call.url),
        model_in_url(call.url) if heeds_model else None,
        outline.caching.headers if outline and outline.caching else None,
        call.refused,
        call.fingerprint,
        hashed,
        heeded,
        body_key,
        shelve(json.dumps(outline.stored()).encode()) if outline else None,
    )


class Opened:
    """A request whose body and blocks are fetched when they are first needed."""

    def __init__(self, request: Summary, fetch: Callable[[bytes], bytes]) -> None:
        self.request = request
        self._fetch = fetch

    @cached_property
    def text(self) -> bytes | None:
        return self.request.body_key and self._fetch(self.request.body_key)

    @cached_property
    def body(self) -> Any:
        return self.text and decode(self.text)

    @cached_property
    def logged_outline(self) -> Outline | None:
        key = self.request.blocks_key
        return restore(json.loads(self._fetch(key))) if key else None

    @cached_property
    def outline(self) -> Outline | None:
        """From the body where there is one, since today's rules may be better than the log's."""
        api = api_of(self.body, self.request.url)
        return cut(api, self.body, self.request.url) if api else self.logged_outline
