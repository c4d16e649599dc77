"""Prompts that records keep from earlier versions of an API's rules."""

from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from samebytes.prompts.blocks import cut
from samebytes.prompts.breaks import Break
from samebytes.prompts.digested_prompt import UNSEEN, Block, Prompt
from samebytes.prompts.digests import digested
from samebytes.providers import APIS, model_in_url
from samebytes.providers.common.api import Api
from samebytes.providers.common.prompt import HARMLESS
from samebytes.values.pointers import steps_of

API_BY_RULES = {
    f"{api.name}/{version}": api
    for api in APIS.values()
    for version in (api.prompt.version, *api.prompt.compatible_versions)
}


def family_of(prompt: Prompt) -> str:
    """Prompts of one family can be compared."""
    api = API_BY_RULES.get(prompt.rules)
    return api.prompt.label if api else prompt.rules


def corrected(prompt: Prompt, url: str | None, model: str | None) -> Prompt:
    """With those of the latest rules that can be applied to digests alone."""
    api = API_BY_RULES.get(prompt.rules)
    if api is None or api.prompt.label == prompt.rules:
        return prompt
    defaults = _spelled_out(api.name, model or model_in_url(url) or "")
    prefix = [_named_by_url(api, block, url) for block in prompt.prefix if block not in defaults]
    rest = [block for block in prompt.rest if block not in defaults]
    pointers = {block.pointer for block in rest}
    held = (part for name, part in api.prompt.held_on_server.items() if f"/{name}" in pointers)
    spelled_out = (block for block in prompt.prefix + prompt.rest if block in defaults)
    rest += [block._replace(level=HARMLESS, tag=UNSEEN) for block in spelled_out]
    return Prompt(prompt.rules, prefix, rest, next(held, prompt.held))


def comparable(old: Prompt, new: Prompt) -> tuple[Prompt, Prompt] | None:
    """The two, less the blocks that their versions cut differently. None if they do not compare."""
    if old.key_id != new.key_id:
        return None
    if old.rules == new.rules:
        return old, new
    if family_of(old) != family_of(new):
        return None
    in_prefix = {block.pointer for block in old.prefix + new.prefix}
    revised = set()
    for block in old.rest + new.rest:
        parent = block.pointer.rpartition("/")[0]
        if block.tag == UNSEEN or block.pointer in in_prefix:
            revised |= {block.pointer} | ({parent} & in_prefix)
    return _less(revised, old), _less(revised, new)


def is_in_doubt(
    broken: Break | None, whole: tuple[Prompt, Prompt], compared: tuple[Prompt, Prompt]
) -> bool:
    """Whether the blocks that `comparable` left out could have changed where two prompts part."""
    left_out = {
        block.pointer.split("/")[1]
        for prompt, part in zip(whole, compared, strict=True)
        if prompt is not part
        for block in set(prompt.prefix) - set(part.prefix)
    }
    if broken is None:
        return bool(left_out)
    return any(block.pointer.split("/")[1] in left_out for block in (broken.old, broken.new))


def _less(pointers: set[str], prompt: Prompt) -> Prompt:
    prefix, rest = (
        [block for block in blocks if block.pointer not in pointers]
        for blocks in (prompt.prefix, prompt.rest)
    )
    caching = prompt.caching if len(prefix) == len(prompt.prefix) else None
    return replace(prompt, prefix=prefix, rest=rest, caching=caching)


@lru_cache(maxsize=64)
def _spelled_out(api_name: str, model: str) -> frozenset[Block]:
    """The blocks that each default made, when the rules did not know it for one."""
    api = APIS[api_name]
    unaware = api._replace(prompt=replace(api.prompt, defaults=lambda _: ()))
    blocks: list[Block] = []
    for pointer, value in api.prompt.defaults(model):
        body: Any = value
        for step in reversed(steps_of(pointer)):
            body = {step: body}
        prompt = cut(unaware, body, None)
        blocks += prompt.prefix + prompt.rest
    return frozenset(blocks)


def _named_by_url(api: Api, block: Block, url: str | None) -> Block:
    """Version 1 took the path, less its verb, for a model that the URL names."""
    if (
        block.pointer != f"/{api.recognition.model_member}"
        or not url
        or not (model := model_in_url(url))
    ):
        return block
    path = urlsplit(url).path
    spellings = (path, path.rpartition("/")[0], path.rpartition(":")[0], model)
    *old, new = (digested(api.prompt, block.level, block.tag, each).digest for each in spellings)
    return block._replace(digest=new) if block.digest in old else block
