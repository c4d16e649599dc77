import instructor
from pydantic import create_model
from shop import QUESTION, Answer, get_order

# instructor runs no tools itself: a program asks for the arguments, and calls the function.
Lookup = create_model("Lookup", __doc__=get_order.__doc__, number=(int, ...))

for model in ("openai/gpt-6.1-sol", "anthropic/claude-sonnet-5-5"):
    client = instructor.from_provider(model)
    messages = [{"role": "user", "content": QUESTION}]
    lookup = client.create(messages=list(messages), response_model=Lookup)
    messages.append({"role": "user", "content": get_order(lookup.number)})
    assert client.create(messages=messages, response_model=Answer).items
