"""What is kept of a call until its pair is known: labels and digests, and no prompt text."""

from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from samebytes._fast import fingerprint
from samebytes.drift.masks import MODEL_MEMBERS
from samebytes.drift.options import Options
from samebytes.drift.outlines import has_only_an_outline
from samebytes.drift.urls import without_secrets
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader
from samebytes.prompts.digested_prompt import Block, Prompt
from samebytes.prompts.logged_blocks import BadBlocks, prompt_of
from samebytes.prompts.stubs import as_body
from samebytes.providers import api_of, model_in_url, requested_model
from samebytes.reference.errors import InputError
from samebytes.values.exact_json import dump
from samebytes.values.pointers import is_ignored, without


@dataclass
class Request:
    number: int
    case: str | None
    template_version: str | None
    requested_model: str | None
    response_model: str | None
    url: str | None  # without secrets
    url_model: str | None  # unless the model is ignored
    refused: str | None
    logged: str | None  # the record's own fingerprint
    cannot_be_masked: bool
    order_is_known: bool  # of the names in its body
    prompt: Prompt | None = None
    older_prompt: Prompt | None = None  # the record's, if its body is now cut by other rules
    # The rest are known if the log has the body that was sent, or else its outline.
    key_id: str | None = None  # the outline's
    hashed: str | None = None  # its fingerprint
    content: str | None = None  # a digest of its value, less what is ignored, with every digit
    text_digest: str | None = None
    size: int = 0

    @property
    def fingerprint(self) -> str | None:
        return self.logged if self.key_id else self.hashed or self.logged

    @property
    def is_readable(self) -> bool:
        return bool(self.fingerprint or self.refused)

    @property
    def blocks(self) -> list[Block]:
        return self.prompt.rest + self.prompt.prefix if self.prompt else []

    @property
    def headers(self) -> str | None:
        """A digest of those that shape the prompt, if they are known."""
        return self.prompt.caching.headers if self.prompt and self.prompt.caching else None

    def blocks_less(self, ignore: tuple[str, ...]) -> list[str]:
        kept = (block for block in self.blocks if not is_ignored(block.pointer, ignore))
        return sorted(block.sorted_digest for block in kept)


def request_of(call: Call, reader: Reader, options: Options) -> Request:
    """Tells the reader what is wrong with the call."""
    ignores_model = any(is_ignored(f"/{name}", options.ignore) for name in MODEL_MEMBERS)
    request = Request(
        number=call.number,
        case=call.case,
        template_version=call.template_version,
        requested_model=call.requested_model or model_in_url(call.url),
        response_model=call.response_model,
        url=call.url and without_secrets(call.url),
        url_model=None if ignores_model else model_in_url(call.url),
        refused=call.refused,
        logged=call.fingerprint,
        cannot_be_masked=options.cannot_mask(call),
        order_is_known=call.order_is_known,
    )
    if call.refused:
        return request
    try:
        request.prompt = prompt_of(replace(call, body=None), None)
    except BadBlocks as damage:
        if not call.has_true_body:
            reader.reject(call, str(damage))
            return request
    if call.has_true_body:
        try:
            _add_body(request, call, options)
        except InputError as error:
            reader.reject_body(call, error.code)
    elif call.request_fp is None:
        reader.reject(call, "the record has neither a request_fp nor the body that was sent")
    elif call.fingerprint is None:
        reader.reject(call, "its request_fp is not a hash; mend what logs it")
    elif has_only_an_outline(call):
        request.key_id = call.outline["key_id"]
        _add_digests(request, call, as_body(call.outline["shape"], set()), options)
    request.prompt = request.prompt and request.prompt.digests_only()
    return request


def _add_body(request: Request, call: Call, options: Options) -> None:
    body = call.body_value()
    _add_digests(request, call, body, options)
    request.requested_model = call.requested_model or requested_model(body, call.url)
    logged, request.prompt = request.prompt, None
    if api_of(body, call.url):
        request.prompt = prompt_of(call, body)
    if (
        logged
        and not logged.key_id
        and (not request.prompt or logged.rules != request.prompt.rules)
    ):
        request.older_prompt = logged


def _add_digests(request: Request, call: Call, value: Any, options: Options) -> None:
    request.hashed, text = fingerprint(value), text_of(call)
    request.content = digest(dump(without(value, options.ignore), sort=True))
    request.text_digest, request.size = digest(text), len(text)


def text_of(call: Call) -> bytes:
    """Its body, or else its outline."""
    if not call.has_true_body:
        return dump(call.outline, sort=True)
    return call.body.encode() if isinstance(call.body, str) else dump(call.body)


def digest(value: Any) -> str:
    return sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()[:32]
