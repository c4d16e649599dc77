"""How two logs are compared. A baseline remembers that."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from samebytes._fast import fingerprint
from samebytes.drift.masks import checked_mask, masked
from samebytes.drift.outlines import as_outline, has_only_an_outline
from samebytes.logs.call import Call
from samebytes.reference.errors import InputError
from samebytes.system.problem import Problem
from samebytes.values.pointers import checked_ignore, resolve


class Options(NamedTuple):
    ignore: tuple[str, ...] = ()
    masks: tuple[str, ...] = ()
    ignore_url: bool = False
    as_outlines: bool = False  # one log has nothing else, so the other is taken in that form

    def for_log(self, first: Call) -> "Options":
        """With what the first call of a log asks for."""
        ignore = map(checked_ignore, _remembered(first, "ignore"))
        masks = map(checked_mask, _remembered(first, "mask"))
        return Options(
            tuple(dict.fromkeys([*ignore, *self.ignore])),
            tuple(dict.fromkeys([*masks, *self.masks])),
            self.ignore_url or resolve(first.baseline, "/ignore_url") is True,
            self.as_outlines or has_only_an_outline(first),
        )

    def stored(self) -> dict[str, Any]:
        """The member `baseline` of a baseline's lines."""
        every = {"ignore": self.ignore, "mask": self.masks, "ignore_url": self.ignore_url}
        return {name: value for name, value in every.items() if value}

    def prepared(self, call: Call) -> Call:
        """The call as it is compared."""
        if call.has_true_body and (masks := self._masks_to_apply(call)):
            with suppress(InputError):  # told when the body is read
                fingerprint(body := call.body_value())  # so that no mask hides a refusal
                # The record's digests are of the text that was sent, but for the headers'.
                blocks = {"caching": {"headers": resolve(call.blocks, "/caching/headers")}}
                body = masked(body, masks)
                return replace(call, body=body, request_fp=None, blocks=blocks, outline=None)
        return as_outline(call) if self.as_outlines and not self.masks else call

    def cannot_mask(self, call: Call) -> bool:
        return bool(self._masks_to_apply(call)) and not (call.has_true_body or call.refused)

    def _masks_to_apply(self, call: Call) -> list[str]:
        """A baseline's lines have been masked already."""
        return [mask for mask in self.masks if mask not in _remembered(call, "mask")]


def _remembered(call: Call, name: str) -> list[str]:
    found = resolve(call.baseline, f"/{name}") or []
    if not isinstance(found, list) or not all(isinstance(each, str) for each in found):
        raise Problem(f"{call.file}:{call.line}: the baseline's {name} is not a list of strings")
    return found
