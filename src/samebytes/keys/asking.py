"""Asking a command or a URL for the keys of requests."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack

from samebytes.suite.pairs import Request
from samebytes.system.problem import Problem
from samebytes.targets import session
from samebytes.targets.secrets import for_display
from samebytes.targets.target import GaveUp, Reply, Target

PATH = "{path}"

# Takes a URL, or None for a command, and a request that any target should answer.
Opener = Callable[[str | None, bytes], AbstractContextManager[Target]]


class Asker(ExitStack):
    """A URL with `{path}` in it gets each body alone, at its request's own path."""

    def __init__(
        self, url: str | None, opener: Opener, usual: Request, advance: Callable[[float], None]
    ) -> None:
        super().__init__()
        self._url, self._opener, self._usual, self._advance = url, opener, usual, advance
        self._targets: dict[str | None, Target] = {}

    @property
    def name(self) -> str:
        return next(iter(self._targets.values())).hello.name

    def ask(self, requests: Sequence[Request]) -> list[Reply]:
        """Each call asks a new process."""
        by_url: dict[str | None, list[int]] = {}
        for number, request in enumerate(requests):
            by_url.setdefault(self._route(request)[0], []).append(number)
        replies: dict[int, Reply] = {}
        for url, numbers in by_url.items():
            easy = self._route(self._usual)[1]
            if url not in self._targets:
                self._targets[url] = self.enter_context(self._opener(url, easy))
            target = self._targets[url]
            target.restart()
            asked = [session.Request("", "key", self._route(requests[n])[1]) for n in numbers]
            try:
                for number, reply in zip(
                    numbers, session.Session(target, easy).ask_all(asked), strict=True
                ):
                    replies[number] = reply._replace(
                        detail=for_display(reply.detail, target.secrets)
                    )
                    self._advance(len(replies) / len(requests))
            except GaveUp as reason:
                why = for_display(str(reason), target.secrets)
                raise Problem(f"gave up on {target.hello.name}: {why}") from None
        return [replies[number] for number in range(len(requests))]

    def _route(self, request: Request) -> tuple[str | None, bytes]:
        if self._url and PATH in self._url and request.url:
            return self._url.replace(PATH, request.url), request.body.encode()
        return self._url, request.line
