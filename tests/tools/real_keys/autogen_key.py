import asyncio

import httpx2
from autogen_core import FunctionCall, InMemoryStore, models
from autogen_ext.models.cache import ChatCompletionCache
from autogen_ext.models.openai import OpenAIChatCompletionClient
from wrapping import NOWHERE, TRANSPORT, answer_lines

keys, store = [], InMemoryStore()
store.get = keys.append
ABLE = dict.fromkeys(["vision", "function_calling", "json_output", "structured_output"], True)
OPTIONS = NOWHERE | {
    "model_info": ABLE | {"family": "unknown", "multiple_system_messages": True},
    "include_name_in_message": False,
    "http_client": httpx2.AsyncClient(transport=TRANSPORT),
}


def message(turn):
    role, content = turn["role"], turn.get("content")
    if role == "tool":
        result = {"content": content, "call_id": turn["tool_call_id"], "name": ""}
        return models.FunctionExecutionResultMessage(content=[result])
    calls = [FunctionCall(call["id"], **call["function"]) for call in turn.get("tool_calls", [])]
    kind = getattr(models, f"{role.title()}Message")
    return kind(content=calls or content, source=role)


def call(request):
    messages = list(map(message, request.pop("messages")))
    tools = [tool["function"] for tool in request.pop("tools", [])]
    choice = request.pop("tool_choice", "auto")
    cached = ChatCompletionCache(OpenAIChatCompletionClient(**request, **OPTIONS), store)
    asyncio.run(cached.create(messages, tools=tools, tool_choice=choice))


answer_lines(call, keys)
