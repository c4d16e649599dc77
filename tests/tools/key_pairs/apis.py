"""How each API writes the same things: turns, tools, calls and settings."""

# ruff: noqa: RUF012 - the tables are never changed

import json

QUESTION = "When is high tide?"
SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}}}
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
CALL = ("call_a", "tide", {"port": "Brest"})


def data_url(data):
    return f"data:image/png;base64,{data}"


def arguments_of(given):
    return json.dumps(given, ensure_ascii=False)


class Api:
    """What the four have in common. A turn is (role, text) or (role, parts)."""

    def request(self, *turns, system=None, **members):
        items = [turn if isinstance(turn, dict) else self.turn(*turn) for turn in turns]
        body = self.required | {self.turns: items or [self.turn("user", QUESTION)]}
        return (body if system is None else self.with_system(body, system)) | members

    def turn(self, role, content):
        return {"role": role, "content": content}

    def text(self, text):
        return {"type": "text", "text": text}

    def settings(self, **settings):
        """A request with these, which are named as in Chat. None if the API lacks one."""
        if not set(settings) <= set(self.setting_names):
            return None
        return self.request(**{self.setting_names[name]: value for name, value in settings.items()})

    def with_tools(self, *tools):
        return self.request(tools=[self.tool(*tool) for tool in tools])

    def with_system_parts(self, texts):
        return self.request(system=[self.text(text) for text in texts])

    def exchange(self, calls=(CALL,), results=(("call_a", "At 14:05."),), said=None):
        """A call is (id, name, input), and a result is (id, text). `said` comes with the calls."""
        turns = self.calls(calls) if said is None else self.saying(said, self.calls(calls))
        return self.request(("user", QUESTION), *turns, *self.results(results))


class Chat(Api):
    name, turns, assistant = "chat", "messages", "assistant"
    required = {"model": "gpt-4o"}
    roles = ("user", "assistant", "system", "developer")
    links = {"tool_calls/id", "tool_call_id"}
    setting_names = {
        name: name
        for name in (
            *("model", "temperature", "top_p", "max_tokens", "stop", "seed", "logit_bias"),
            *("presence_penalty", "frequency_penalty"),
        )
    }

    def with_system(self, body, text):
        return body | {"messages": [self.turn("system", text), *body["messages"]]}

    def image(self, data):
        return self.linked("image", data_url(data))

    def linked(self, kind, url):
        return {"type": "image_url", "image_url": {"url": url}} if kind == "image" else None

    def tool(self, name, description, schema):
        function = {"name": name, "description": description, "parameters": schema}
        return {"type": "function", "function": function}

    def with_output_schema(self, schema):
        named = {"name": "answer", "schema": schema}
        return self.request(response_format={"type": "json_schema", "json_schema": named})

    def calls(self, calls):
        tool_calls = [
            {
                "id": id_,
                "type": "function",
                "function": {"name": name, "arguments": arguments_of(x)},
            }
            for id_, name, x in calls
        ]
        return [{"role": "assistant", "tool_calls": tool_calls}]

    def saying(self, text, calls):
        return [calls[0] | {"content": text}]

    def results(self, results):
        return [{"role": "tool", "tool_call_id": id_, "content": text} for id_, text in results]

    def around(self, turn):
        """The conversation in which this turn can stand."""
        question = self.turn("user", QUESTION)
        if turn["role"] == "user":
            return [turn]
        if turn["role"] in ("system", "developer"):
            return [turn, question]
        if turn["role"] == "tool":
            return [question, *self.calls([CALL]), turn]
        if turn["role"] == "function":
            call = {"name": "tide", "arguments": "{}"}
            return [question, {"role": "assistant", "function_call": call}, turn]
        if "function_call" in turn:
            return [question, turn, {"role": "function", "name": "tide", "content": "At 14:05."}]
        if "tool_calls" in turn:
            return [question, turn, *self.results([("call_a", "At 14:05.")])]
        return [question, turn, self.turn("user", "Why?")]


class Responses(Api):
    name, turns, assistant = "responses", "input", "assistant"
    required = {"model": "gpt-4o"}
    roles = ("user", "assistant", "system", "developer")
    links = {"call_id"}
    setting_names = {name: name for name in ("model", "temperature", "top_p")} | {
        "max_tokens": "max_output_tokens"
    }

    def with_system(self, body, text):
        return body | {"instructions": text}

    def text(self, text):
        return {"type": "input_text", "text": text}

    def image(self, data):
        return self.linked("image", data_url(data))

    def linked(self, kind, url):
        return {"type": f"input_{kind}", "detail": "auto", f"{kind}_url": url}

    def tool(self, name, description, schema):
        function = {"name": name, "description": description, "parameters": schema}
        return {"type": "function", **function, "strict": False}

    def with_output_schema(self, schema):
        named = {"type": "json_schema", "name": "answer", "schema": schema}
        return self.request(text={"format": named})

    def calls(self, calls):
        return [
            {"type": "function_call", "call_id": id_, "name": name, "arguments": arguments_of(x)}
            for id_, name, x in calls
        ]

    def saying(self, text, calls):
        return [self.turn("assistant", text), *calls]

    def with_system_parts(self, texts):
        return self.request(("system", [self.text(text) for text in texts]), ("user", QUESTION))

    def results(self, results):
        kind = "function_call_output"
        return [{"type": kind, "call_id": id_, "output": text} for id_, text in results]

    def around(self, turn):
        question = self.turn("user", QUESTION)
        if turn.get("role") == "user":
            return [turn]
        if turn.get("type") == "function_call":
            return [question, turn, *self.results([("call_a", "At 14:05.")])]
        if turn.get("type") == "function_call_output":
            return [question, *self.calls([CALL]), turn | {"call_id": "call_a"}]
        return [question, turn, self.turn("user", "Why?")]


class Anthropic(Api):
    name, turns, assistant = "anthropic", "messages", "assistant"
    required = {"model": "claude-sonnet-4-5", "max_tokens": 4096}
    roles = ("user", "assistant")
    links = {"content/id", "tool_use_id"}
    setting_names = {
        name: name for name in ("model", "temperature", "top_p", "top_k", "max_tokens")
    } | {"stop": "stop_sequences"}

    def with_system(self, body, text):
        return body | {"system": text}

    def image(self, data):
        source = {"type": "base64", "media_type": "image/png", "data": data}
        return {"type": "image", "source": source}

    def linked(self, kind, url):
        block = "image" if kind == "image" else "document"
        return {"type": block, "source": {"type": "url", "url": url}}

    def tool(self, name, description, schema):
        return {"name": name, "description": description, "input_schema": schema}

    def with_output_schema(self, schema):
        return self.request(output_config={"format": {"type": "json_schema", "schema": schema}})

    def calls(self, calls):
        uses = [{"type": "tool_use", "id": id_, "name": n, "input": x} for id_, n, x in calls]
        return [self.turn("assistant", uses)]

    def saying(self, text, calls):
        return [self.turn("assistant", [self.text(text), *calls[0]["content"]])]

    def results(self, results):
        kind = "tool_result"
        blocks = [{"type": kind, "tool_use_id": id_, "content": text} for id_, text in results]
        return [self.turn("user", blocks)]

    def around(self, turn):
        question = self.turn("user", QUESTION)
        kind = turn["content"][0]["type"] if isinstance(turn["content"], list) else "text"
        if kind == "tool_result":
            return [question, *self.calls([CALL]), turn]
        if kind == "tool_use":
            return [question, turn, *self.results([("call_a", "At 14:05.")])]
        if kind.endswith("_tool_result"):
            name = kind.removesuffix("_tool_result").replace("tool_search", "tool_search_tool_bm25")
            use = {"type": "server_tool_use", "id": "call_a", "name": name, "input": {}}
            turn = turn | {"content": [use, *turn["content"]]}
        if turn["role"] == "user":
            return [turn]
        if turn["role"] == "system":
            return [question, turn]
        return [question, turn, self.turn("user", "Why?")]


class Gemini(Api):
    name, turns, assistant = "gemini", "contents", "model"
    required = {}
    roles = ("user", "model")
    links = {"functionCall/id", "functionResponse/id"}
    setting_names = {
        "temperature": "temperature",
        "top_p": "topP",
        "top_k": "topK",
        "max_tokens": "maxOutputTokens",
        "stop": "stopSequences",
        "seed": "seed",
        "presence_penalty": "presencePenalty",
        "frequency_penalty": "frequencyPenalty",
    }

    def url(self, model="gemini-2.5-flash"):
        return f"/v1beta/models/{model}:generateContent"

    def turn(self, role, content):
        return {
            "role": role,
            "parts": [self.text(content)] if isinstance(content, str) else content,
        }

    def text(self, text):
        return {"text": text}

    def settings(self, **settings):
        if not set(settings) <= set(self.setting_names):
            return None
        config = {self.setting_names[name]: value for name, value in settings.items()}
        return self.request(generationConfig=config)

    def with_system(self, body, text):
        return body | {"systemInstruction": {"parts": self.turn("user", text)["parts"]}}

    def image(self, data):
        return {"inlineData": {"mimeType": "image/png", "data": data}}

    def linked(self, kind, url):
        return {"fileData": {"mimeType": "image/png", "fileUri": url}} if kind == "file" else None

    def tool(self, name, description, schema):
        return {"name": name, "description": description, "parametersJsonSchema": schema}

    def with_tools(self, *tools):
        return self.request(tools=[{"functionDeclarations": [self.tool(*t) for t in tools]}])

    def with_output_schema(self, schema):
        config = {"responseMimeType": "application/json", "responseJsonSchema": schema}
        return self.request(generationConfig=config)

    def calls(self, calls):
        parts = [{"functionCall": {"id": id_, "name": name, "args": x}} for id_, name, x in calls]
        return [self.turn("model", parts)]

    def saying(self, text, calls):
        return [self.turn("model", [self.text(text), *calls[0]["parts"]])]

    def results(self, results):
        parts = [
            {"functionResponse": {"id": id_, "name": "tide", "response": {"output": text}}}
            for id_, text in results
        ]
        return [self.turn("user", parts)]

    def around(self, turn):
        question, [part] = self.turn("user", QUESTION), turn["parts"]
        of_the_model = {"thought", "thoughtSignature", "executableCode", "codeExecutionResult"}
        if "functionResponse" in part:
            return [question, *self.calls([CALL]), turn]
        if "functionCall" in part:
            return [question, turn | {"role": "model"}, *self.results([("call_a", "At 14:05.")])]
        if set(part) & {*of_the_model, "toolCall", "toolResponse"}:
            return [question, turn | {"role": "model"}, self.turn("user", "Why?")]
        return [turn]


APIS = {api.name: api for api in (Chat(), Responses(), Anthropic(), Gemini())}
