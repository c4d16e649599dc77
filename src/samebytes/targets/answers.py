"""A target that has already run: the answers that an adapter gave to `samebytes requests`."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from samebytes.reference.operations import Input
from samebytes.system.problem import Problem
from samebytes.system.reading import label, read_bytes
from samebytes.targets import protocol
from samebytes.targets.secrets import for_display
from samebytes.targets.target import Breakdown, Reply, Target


@contextmanager
def answers_target(path: str) -> Iterator[Target]:
    answers: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    other_lines = []
    for number, line in enumerate(read_bytes(path).split(b"\n"), 1):
        if line.decode("utf-8-sig", errors="replace").strip():
            try:
                answer = protocol.read_answer(line)
                answers[answer["id"]].append(answer)
            except Breakdown as breakdown:
                shown = for_display(str(breakdown), width=160)
                other_lines.append(f"{label(path)}:{number}: {shown}")

    def only_answer(name: str) -> dict[str, Any]:
        found = answers[name]
        if len(found) > 1:
            raise Breakdown("error", f"it is answered {len(found)} times")
        if not found:
            raise Breakdown("error", "; ".join(["no line answers it", *other_lines[:1]]))
        return found[0]

    def ask(name: str, op: str, _given: Input) -> Reply:
        try:
            return protocol.reply_of(only_answer(name), op)
        except Breakdown as breakdown:  # a reply, because a file is never worth giving up on
            return Reply(failure="error", detail=str(breakdown))

    try:
        hello = protocol.hello_of(only_answer("hello"))
    except Breakdown as breakdown:
        raise Problem(f"{label(path)} has no usable answer to hello: {breakdown}") from None
    yield Target(hello, ask, "answers", stray_lines=tuple(other_lines))
