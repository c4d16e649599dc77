"""Seeded requests for the benchmarks."""

import json
import random

SENTENCES = """the order was shipped to a customer who asked for refund status and invoice number
please check account before you answer with search results file line returned error value"""
WORDS = SENTENCES.split()
OUTSIDE_ASCII = ["caf\u00e9", "\u6ce8\u6587", "\u2014", "\U0001f4e6", "\u26a0\ufe0f"]


def prose(rng, size, foreign=False):
    words = rng.choices(WORDS, k=size // 6)
    for index in range(12, len(words), 13):
        words[index] += rng.choice([".", ",", ".\n", ': "ok"'])
    if foreign:
        words[len(words) // 2] = rng.choice(OUTSIDE_ASCII)
    return " ".join(words)


def tool(rng, number):
    properties = {
        "query": {"type": "string", "description": prose(rng, 90)},
        "limit": {"type": "integer", "minimum": 1, "maximum": 100},
        "mode": {"type": "string", "enum": ["fast", "exact", "deep"]},
        "tags": {"type": "array", "items": {"type": "string"}, "description": prose(rng, 60)},
    }
    if number % 7 == 0:
        properties["threshold"] = {"type": "number", "minimum": 0.0, "default": 0.25}
    schema = {"type": "object", "properties": properties, "required": ["query"]}
    return {"name": f"tool_{number}", "description": prose(rng, 400), "input_schema": schema}


def turn(rng, number, size):
    text = prose(rng, size, foreign=number % 5 == 0)
    call = f"toolu_{number // 2:020}"
    if number % 2:
        use = {"type": "tool_use", "id": call, "name": "tool_1", "input": {"query": prose(rng, 40)}}
        return {"role": "assistant", "content": [{"type": "text", "text": text}, use]}
    result = {"type": "tool_result", "tool_use_id": call, "content": text}
    return {"role": "user", "content": [result]}


def request(tools, messages, message_size):
    rng = random.Random(8785)
    body = {
        "model": "claude-sonnet-4-5",
        "max_tokens": 4096,
        "temperature": 1.0,
        "top_p": 0.95,
        "system": prose(rng, min(message_size * 3, 3000)),
        "tools": [tool(rng, number) for number in range(tools)],
        "messages": [turn(rng, number, message_size) for number in range(messages)],
    }
    return json.loads(json.dumps(body))


def floats(draw):
    rng = random.Random(8785)
    return {"model": "m", "input": [draw(rng) for _ in range(20_000)]}


WORKLOADS = {
    "agent request": request(tools=20, messages=80, message_size=1120),
    "small request": request(tools=0, messages=2, message_size=130),
    "long conversation": request(tools=0, messages=500, message_size=1950),
    "20,000 floats, embedding": floats(lambda rng: rng.gauss(0, 0.03)),
    "20,000 floats, whole": floats(lambda rng: float(rng.randrange(1000))),
    "20,000 floats, any magnitude": floats(lambda rng: rng.random() * 10.0 ** rng.randint(-30, 30)),
}
