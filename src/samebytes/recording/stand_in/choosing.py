"""What the stand-in says next. That depends on the request alone, so conversations can overlap."""

import json
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from samebytes.providers.common.replies import ANY_OBJECT, PLAIN_TEXT, Conversation, Reply
from samebytes.recording.stand_in.script import Line, Script
from samebytes.system.printable import count
from samebytes.system.problem import Problem

# pydantic-ai waits for this tool even where it cannot demand a call, as when a model thinks.
_FINAL_RESULT = "final_result*"
# By these a framework takes a typed answer: also the AI SDK's, litellm's, smolagents' and ADK's.
_OUTPUT_TOOLS = (_FINAL_RESULT, "json", "json_tool_call", "final_answer", "set_model_response")
_MAX_NAMES = 20


class NoReply(Exception):
    """Says why, and which option helps."""


class StandIn:
    """`globs` are those of `--tools`."""

    def __init__(self, globs: Sequence[str] = (), script: Script | None = None) -> None:
        self._globs, self._script = globs, script or {}
        self.held: dict[str, Any] = {}  # see `Request`
        # These are only for what is said when the run ends.
        self._was_called: dict[str, bool] = {}
        self._was_used: dict[str, bool] = {}  # by place, each line whose turn came
        self._made_up_for: dict[str, None] = {}  # the tools that got arguments of ours
        self._unanswered = 0

    def reply(self, conversation: Conversation, case: str | None) -> Reply:
        for name in conversation.tools:
            self._was_called.setdefault(name, False)
        try:
            reply = self._scripted(conversation, case) or self._unscripted(conversation)
        except NoReply:
            self._unanswered += 1
            raise
        if reply.tool:
            self._was_called[reply.tool] = True
        return reply

    def notices(self) -> Iterator[str]:
        uncalled = [
            name
            for name, was_called in self._was_called.items()
            if not was_called and not _matches(name, _OUTPUT_TOOLS)
        ]
        if uncalled:
            yield (
                f"offered and never called: {_listed(uncalled)}. What a tool returns is recorded "
                "only if --tools or --replies calls it"
            )
        if self._made_up_for:
            yield (
                f"called with made-up arguments: {_listed(list(self._made_up_for))}. A tool that "
                "finds nothing under them hides its usual result; --replies gives real ones"
            )
        if unreached := [line.place for line in self._lines() if line.place not in self._was_used]:
            yield f"no conversation got as far as {_listed(unreached)}"

    def expect_all_answered(self) -> None:
        if self._unanswered:
            raise Problem(f"{count(self._unanswered, 'call')} got no reply, as said above")
        for line in self._lines():
            if self._was_used.get(line.place) is False:
                raise Problem(f"{line.place}: no request offered the tool {line.tool} at that turn")

    def _lines(self) -> list[Line]:
        return [line for lines in self._script.values() for line in lines]

    def _scripted(self, conversation: Conversation, case: str | None) -> Reply | None:
        lines = self._script.get(case) or self._script.get(None, [])
        if conversation.turn >= len(lines):
            return None
        line = lines[conversation.turn]
        # Another agent of the same program may be the one that has the tool.
        applies = line.tool is None or line.tool in conversation.tools
        self._was_used[line.place] = self._was_used.get(line.place) or applies
        if line.tool is None:
            return Reply(text=line.text or "")
        return _call(conversation, line.tool, line.arguments) if applies else None

    def _unscripted(self, conversation: Conversation) -> Reply:
        tools = list(conversation.tools)
        for name in tools:
            is_wanted = _matches(name, self._globs) and not _matches(name, _OUTPUT_TOOLS)
            if is_wanted and not conversation.has_called(name):
                reply = _call(conversation, name)
                if reply.arguments:
                    self._made_up_for[name] = None
                return reply
        if conversation.demands_call and len(tools) == 1:
            return _call(conversation, tools[0])
        for name in tools:
            if _matches(name, _OUTPUT_TOOLS if conversation.demands_call else [_FINAL_RESULT]):
                return _call(conversation, name)
        if conversation.demands_call and tools:
            raise NoReply(
                f"a request demands a call to one of {_listed(tools)}; allow one that it has not "
                "yet called with --tools, or script the turn with --replies"
            )
        if conversation.output_schema is None:
            return Reply(text=PLAIN_TEXT)
        return Reply(text=json.dumps(_fitting(conversation.output_schema, "the output")))


def _call(conversation: Conversation, tool: str, arguments: dict[str, Any] | None = None) -> Reply:
    if arguments is None:
        schema = conversation.tools[tool]
        schema = schema | ANY_OBJECT if isinstance(schema, dict) else ANY_OBJECT
        arguments = _fitting(schema, f"the tool {tool}")
    return Reply(tool=tool, arguments=arguments)


def _fitting(schema: Any, owner: str) -> Any:
    from samebytes.recording.stand_in.schema_values import NoValue, value_for  # slow to load

    try:
        return value_for(schema)
    except NoValue as reason:
        raise NoReply(
            f"the stand-in cannot follow the schema of {owner}, since {reason}; "
            "give the reply with --replies"
        ) from None


def _matches(name: str, globs: Sequence[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_NAMES:,} more" if len(names) > _MAX_NAMES else ""
    return ", ".join(names[:_MAX_NAMES]) + more
