"""The terms on which a target that cannot be changed is judged."""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from samebytes.reference.errors import InputError
from samebytes.reference.operations import ALL_OPERATIONS, Input
from samebytes.system.problem import Problem
from samebytes.targets.lines import on_one_line
from samebytes.targets.templates import filled
from samebytes.values.exact_json import decode, dump
from samebytes.values.pointers import without

_SURE_DEPTH = 100  # RULE-4
_STRING = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"', re.DOTALL)


@dataclass(frozen=True)
class Conditions:
    within: bytes | None = None  # a template
    within_name: str = ""
    digest: str | None = None
    ignore: tuple[str, ...] = ()
    accept: frozenset[str] = frozenset()
    by_lines: bool = False

    def __post_init__(self) -> None:
        if self.subject(b'{"any":1}') == self.subject(b'{"any":2}'):
            raise Problem("--ignore leaves out the whole input, so nothing would be checked")
        if not self.can_ask(b"[[]]"):
            raise Problem(f"{self.within_name} is nested too deep for any input to stand in it")

    def qualifications(self) -> list[str]:
        """Those that rule out the claim of conformance, as options."""
        named = [("--within", self.within_name), ("--digest", self.digest)]
        named += [("--ignore", pointer) for pointer in self.ignore]
        return [f"{option} {value}" for option, value in named if value]

    def sent(self, given: Input) -> Input:
        if not isinstance(given, bytes):
            return given
        whole = filled(self.within, given)
        return on_one_line(whole) if self.by_lines else whole

    def subject(self, given: Input) -> Input:
        """What the answer is about: all that is sent, less what is ignored."""
        sent = self.sent(given)
        if self.ignore and isinstance(sent, bytes):
            with suppress(InputError):
                value = decode(sent)
                # Otherwise the text stays, since a fault may hang on its spelling.
                if (rest := dump(without(value, self.ignore))) != dump(value):
                    return rest
        return sent

    def can_ask(self, given: Input) -> bool:
        """Whether an input asks the same inside the request, or on one line, as it does alone."""
        sent = self.sent(given)
        if sent == given or not isinstance(sent, bytes):
            return True
        is_alike = refusal_of("canonicalize", sent) == refusal_of("canonicalize", given)
        return is_alike and (self.within is None or _depth(sent) <= _SURE_DEPTH)

    def respelled(self, answer: Any) -> Any:
        """A fingerprint as the spec spells it, from the service's own spelling."""
        if self.digest is None or not isinstance(answer, str):
            return answer
        if self.digest == "base64" and re.fullmatch("[A-Za-z0-9+/]{43}=", answer):
            return "sha256:" + base64.b64decode(answer).hex()
        if self.digest == "hex" and re.fullmatch("[0-9a-fA-F]+", answer):
            return "sha256:" + answer
        return f"(not {self.digest}) {answer}"


def refusal_of(op: str, subject: Input) -> str | None:
    try:
        ALL_OPERATIONS[op](subject)
    except InputError as error:
        return error.code
    return None


def _depth(text: bytes) -> int:
    brackets = re.findall(rb"[][{}]", _STRING.sub(b"", text))
    return max(accumulate(1 if bracket in b"[{" else -1 for bracket in brackets), default=0)
