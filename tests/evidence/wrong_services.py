"""Fifteen services over the openai and anthropic SDKs, each of which logs a wrong request_fp.

Model-written, from the prose of the specification and from what public services do, without sight
of the kit's source, vectors or tests.

    wrong_services.py NAME      make three calls, and print a record for each
    wrong_services.py --list    print the table as JSON

The calls go to $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL, with a dummy key.
"""

import hashlib
import json
import os
import sys

from rfc8785 import dumps as canonical

SERVICES = {}
SYSTEM = "You are the help desk of Café Zoë.\nAnswer in the customer's language.\n"
QUESTIONS = [
    "Où est ma commande n° 4471 ? Elle devait arriver le 2025-03-04.",
    "抹茶ラテは何カロリーですか。🍵",
    "Bitte 12,50 € erstatten: Die Tüte <Größe M> war offen & leer.",
]
REFUND = {
    "type": "object",
    "properties": {
        "order": {"type": "string", "description": "The order's number"},
        "amount": {"type": "number", "minimum": 0.5, "maximum": 200.0},
    },
    "required": ["order", "amount"],
}


def arguments(api, index):
    """The keyword arguments of one of the three calls."""
    user = {"role": "user", "content": QUESTIONS[index]}
    temperature = [0.7, 0.0, 1.0][index]
    tool = {"name": "refund", "description": "Refund an order, in €."}
    if api == "chat":
        messages = [{"role": "system", "content": SYSTEM}, user]
        args = {"model": "gpt-4o", "messages": messages, "temperature": temperature, "top_p": 0.95}
        tool = {"type": "function", "function": {**tool, "parameters": REFUND}}
    elif api == "responses":
        args = {"model": "gpt-4.1", "instructions": SYSTEM, "input": [user]}
        args["temperature"] = temperature
        tool = {"type": "function", **tool, "parameters": REFUND, "strict": False}
    else:
        args = {"model": "claude-sonnet-4-5", "max_tokens": 512, "system": SYSTEM}
        args["messages"] = [user]
        tool = {**tool, "input_schema": REFUND}
    return args if index == 1 else {**args, "tools": [tool]}


def connect(api):
    """A function that makes one call, and returns the HTTP request that the SDK built."""
    variable = "ANTHROPIC_BASE_URL" if api == "anthropic" else "OPENAI_BASE_URL"
    if not os.environ.get(variable):
        sys.exit(f"{variable} is not set")
    options = {"base_url": os.environ[variable], "api_key": "dummy", "max_retries": 0}
    if api == "anthropic":
        import anthropic

        resource = anthropic.Anthropic(**options).messages
    else:
        import openai

        client = openai.OpenAI(**options)
        resource = client.chat.completions if api == "chat" else client.responses
    return lambda **args: resource.with_raw_response.create(**args, timeout=30).http_request


def service(api, description):
    """Enter a service: a function that makes one call and returns the bytes that it hashes."""

    def enter(function):
        SERVICES[function.__name__.replace("_", "-")] = (api, description, function)
        return function

    return enter


@service("chat", "The body, by json.dumps with sort_keys: spaces, ASCII escapes, and 1.0 for 1.")
def sorted_dumps(send, args):
    send(**args)
    return json.dumps(args, sort_keys=True).encode()


@service("anthropic", "The bytes that the SDK sent, as they were, with their names unsorted.")
def wire_bytes(send, args):
    return send(**args).content


@service("chat", "The body as sorted, compact UTF-8 JSON, but with whole floats written as 1.0.")
def whole_floats(send, args):
    args["frequency_penalty"] = 0.0
    send(**args)
    return json.dumps(args, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


@service("responses", "Python's str() of the sorted list of the keyword arguments' items.")
def repr_of_items(send, args):
    send(**args)
    return str(sorted(args.items())).encode()


@service("chat", "The canonical form of the messages array alone.")
def messages_alone(send, args):
    send(**args)
    return canonical(args["messages"])


@service("anthropic", "The canonical keyword arguments, with temperature still under extra_body.")
def extra_body_nested(send, args):
    args["extra_body"] = {"temperature": 0.3}
    send(**args)
    return canonical(args)


@service("chat", "The canonical body plus the argument extra_headers, which is not in the body.")
def headers_included(send, args):
    args["extra_headers"] = {"X-Team": "support"}
    send(**args)
    return canonical(args)


@service("chat", "The canonical body with null for seed and stop, which the SDK left out.")
def omitted_as_null(send, args):
    import openai

    args.update(seed=openai.omit, stop=openai.omit)
    send(**args)
    return canonical({name: None if v is openai.omit else v for name, v in args.items()})


@service("responses", "The canonical body before a wrapper added store and max_output_tokens.")
def before_defaults(send, args):
    send(**{"store": False, "max_output_tokens": 800, **args})
    return canonical(args)


@service("anthropic", "The canonical body after a fixed assistant turn was appended to messages.")
def history_grew(send, args):
    send(**args)
    args["messages"].append({"role": "assistant", "content": "Your ticket is open."})
    return canonical(args)


@service("anthropic", "The canonical body without metadata, and without its cache_control marker.")
def before_cache_marker(send, args):
    block = {"type": "text", "text": args.pop("system")}
    marked = {**block, "cache_control": {"type": "ephemeral"}}
    send(**args, system=[marked], metadata={"user_id": "customer-88"})
    return canonical({**args, "system": [block]})


@service("responses", "The canonical body with '{shop}' in instructions, where the name was sent.")
def unrendered_template(send, args):
    args["instructions"] = SYSTEM.replace("Café Zoë", "{shop}")
    send(**{**args, "instructions": args["instructions"].format(shop="Café Zoë")})
    return canonical(args)


@service("chat", "The canonical form of an object that holds the method, the path and the body.")
def request_envelope(send, args):
    request = send(**args)
    return canonical(
        {"method": "POST", "path": "/chat/completions", "body": json.loads(request.content)}
    )


@service("anthropic", "The canonical body, serialised again as a JSON string with ASCII escapes.")
def encoded_twice(send, args):
    send(**args)
    return json.dumps(canonical(args).decode()).encode()


@service("chat", "The canonical body without user, and with each message's content stripped.")
def stripped_and_anonymous(send, args):
    send(**args, user="customer-88")
    messages = [{**message, "content": message["content"].strip()} for message in args["messages"]]
    return canonical({**args, "messages": messages})


def main(name):
    if name == "--list":
        rows = [{"name": n, "description": entry[1]} for n, entry in SERVICES.items()]
        print(json.dumps(rows, indent=2))
        return
    api, _, call = SERVICES[name]
    send = connect(api)
    for index in range(3):
        digest = hashlib.sha256(call(send, arguments(api, index))).hexdigest()
        print(json.dumps({"request_fp": f"sha256:{digest}"}), flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in {*SERVICES, "--list"}:
        sys.exit(__doc__)
    main(sys.argv[1])
