"""Programs that call a model, model-written. Each yields its calls as a path, a body and a session.

A faulty one takes `vary`, which gives its argument in the first run and 0 in the second, so that
the second run has the varying text held fixed. A healthy one is run once.
"""

import json
import random
import uuid

CHAT, MESSAGES, RESPONSES = "/v1/chat/completions", "/v1/messages", "/v1/responses"
WORDS = """a the of to and when if never always before after customer order parcel refund receipt
warehouse courier invoice discount manager answer explain confirm check offer escalate politely
briefly within days damaged missing international warranty account address payment""".split()  # noqa: SIM905
NAMES = ["Ana Ruiz", "Bo Lindqvist", "Chidi Okafor", "Dee", "Emre Aydin"]
CYRILLIC = {ord("a") + n: 0x430 + n for n in range(26)}
FAULTY, HEALTHY = {}, {}


def scenario(table, title):
    return lambda function: table.setdefault(title, function)


def prose(seed, sentences):
    rng = random.Random(seed)
    said = (" ".join(rng.choices(WORDS, k=rng.randint(7, 18))) for _ in range(sentences))
    return " ".join(f"{sentence.capitalize()}." for sentence in said)


def figures(seed, rows):
    """Far more tokens to the byte than prose."""
    rng = random.Random(seed)
    return "\n".join(f"{rng.randrange(10**6)},{rng.random():.5f}" for _ in range(rows))


def an_id(number):
    return str(uuid.UUID(int=random.Random(number).getrandbits(128)))


def orders(seed):
    listed = [{"id": an_id(f"{seed} {n}"), "note": prose(f"{seed} {n}", 1)} for n in range(20)]
    return json.dumps(listed)


def clock(number):
    return f"2026-12-03T10:{7 * number:02}:{11 * number % 60:02}Z"


def tools(note="", order=0):
    def tool(number):
        about = f"{note if number == 0 else ''}{prose(f'tool {number}', 5)}"
        query = {"type": "string", "description": prose(f"query {number}", 1)}
        schema = {"type": "object", "properties": {"query": query}}
        function = {"name": f"tool_{number}", "description": about, "parameters": schema}
        return {"type": "function", "function": function}

    return [tool((number + order) % 6) for number in range(6)]


def turns(seed, count):
    """So many questions, with the answers to all but the last."""
    roles = ["user", "assistant"] * count
    return [{"role": r, "content": prose(f"{seed} {n}", 3)} for n, r in enumerate(roles[:-1])]


def user(content):
    return [{"role": "user", "content": content}]


def chat(system, messages, session=None, **members):
    messages = [{"role": "system", "content": system}, *messages]
    return CHAT, {"model": "tiny", "max_tokens": 1, "messages": messages, **members}, session


RULES, MANUAL = prose("rules", 60), prose("manual", 80)


@scenario(FAULTY, "A time at the top of the system prompt, single calls")
def time_at_the_top(vary):
    for n in range(5):
        yield chat(f"The time is {clock(vary(n))}.\n{RULES}", turns(n, 1))


@scenario(FAULTY, "A name in the middle of it, conversations with no sessions")
def name_in_the_middle(vary):
    for n in range(4):
        for length in (1, 2, 3):
            yield chat(f"{RULES}\nYou talk to {NAMES[vary(n)]}.\n{MANUAL}", turns(n, length))


@scenario(FAULTY, "A time and an id, far apart")
def time_and_id(vary):
    for n in range(4):
        system = f"Now: {clock(vary(n))}\n{RULES}\nTicket {an_id(vary(n))}\n{MANUAL}"
        for length in (1, 2):
            yield chat(system, turns(n, length), f"s{n}")


@scenario(FAULTY, "A date at the end of the system prompt, ahead of the tools")
def date_before_tools(vary):
    for n in range(4):
        yield chat(f"{RULES} Today is 2026-12-0{1 + vary(n)}.", turns(n, 1), tools=tools())


@scenario(FAULTY, "An id in the first tool's description")
def id_in_a_tool(vary):
    for n in range(4):
        yield chat(RULES, turns(n, 1), tools=tools(f"Workspace {an_id(vary(n))}. "))


@scenario(FAULTY, "Tools in another order in each conversation")
def shuffled_tools(vary):
    for n in range(4):
        for length in (1, 2):
            yield chat(RULES, turns(n, length), f"s{n}", tools=tools(order=vary(n)))


@scenario(FAULTY, "The question ahead of a fixed document")
def question_first(vary):
    for n in range(4):
        yield chat("Answer from the manual.", user(f"{prose(vary(n), 1)}\n\n{MANUAL}"))


@scenario(FAULTY, "An id at the top, and a different table of figures in each call")
def id_and_figures(vary):
    for n in range(4):
        yield chat(f"Request {an_id(vary(n))}. {RULES}", user(figures(n, 80)))


@scenario(FAULTY, "A time in every turn of one conversation")
def time_in_every_turn(vary):
    for n in range(1, 6):
        yield chat(f"{RULES} It is {clock(vary(n))}. {MANUAL}", turns("one", n), "s")


@scenario(FAULTY, "An old tool result that is cut short")
def trimmed_result(vary):
    call = {"id": "1", "type": "function", "function": {"name": "tool_1", "arguments": "{}"}}
    for n in range(4):
        result = {"role": "tool", "tool_call_id": "1", "content": prose("found", 30 - 5 * vary(n))}
        start = [*user("Look it up."), {"role": "assistant", "tool_calls": [call]}, result]
        later = [{"role": "assistant", "content": prose("so", 25)}, *turns("then", n + 1)]
        yield chat(RULES, start + later, "s", tools=tools())


@scenario(FAULTY, "Messages: an id in a system block of its own")
def messages_api(vary):
    for n in range(4):
        system = [{"type": "text", "text": each} for each in (f"User {an_id(vary(n))}", RULES)]
        for length in (1, 2):
            body = {"model": "tiny", "max_tokens": 1, "system": system}
            yield MESSAGES, body | {"messages": turns(n, length)}, f"s{n}"


@scenario(FAULTY, "Responses: a time in `instructions`")
def responses_api(vary):
    for n in range(4):
        body = {"model": "tiny", "max_output_tokens": 1, "input": prose(n, 2)}
        yield RESPONSES, body | {"instructions": f"{clock(vary(n))} {RULES}"}, None


@scenario(FAULTY, "An id ahead of a fixed table of figures, and different prose in each call")
def id_and_fixed_figures(vary):
    for n in range(4):
        yield chat(f"Case {an_id(vary(n))}\n{figures('fixed', 90)}", user(prose(n, 50)))


@scenario(FAULTY, "A time at the top, and different JSON in each call")
def time_and_json(vary):
    for n in range(4):
        yield chat(f"{clock(vary(n))} {MANUAL}", user(orders(n)))


@scenario(FAULTY, "A name at the top, and different Cyrillic text in each call")
def name_and_cyrillic(vary):
    for n in range(4):
        yield chat(f"For {NAMES[vary(n)]}. {RULES}", user(prose(n, 20).translate(CYRILLIC)))


@scenario(HEALTHY, "Different JSON in each call")
def json_documents():
    for n in range(4):
        yield chat(MANUAL, user(orders(n)))


@scenario(HEALTHY, "Different Cyrillic text in each call")
def cyrillic_documents():
    for n in range(4):
        yield chat(RULES, user(prose(n, 40).translate(CYRILLIC)))


@scenario(HEALTHY, "Conversations that share a system prompt and tools")
def conversations():
    for n in range(3):
        for length in (1, 2, 3):
            yield chat(RULES, turns(n, length), tools=tools())


@scenario(HEALTHY, "A different long document in each call")
def documents():
    for n in range(4):
        yield chat(prose("short rules", 8), user(prose(f"document {n}", 70)))


@scenario(HEALTHY, "A different table of figures in each call")
def tables():
    for n in range(4):
        yield chat(RULES, user(figures(n, 150)))


@scenario(HEALTHY, "A different long system prompt in each call")
def system_prompts():
    for n in range(4):
        yield chat(prose(f"persona {n}", 60), turns("same", 1))


@scenario(HEALTHY, "Few-shot examples, and a new question")
def few_shot():
    for n in range(4):
        yield chat(RULES, turns("examples", 5)[:-1] + user(prose(n, 12)))


@scenario(HEALTHY, "The time in a last message, which no history keeps")
def trailing_time():
    for n in range(1, 5):
        yield chat(RULES, turns("one", n) + user(f"It is {clock(n)}."), "s")
