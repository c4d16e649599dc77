import openai
from pydantic import create_model
from shop import QUESTION, Answer, get_order

Lookup = create_model("get_order", __doc__=get_order.__doc__, number=(int, ...))
ask = {
    "model": "gpt-6.1-sol",
    "tools": [openai.pydantic_function_tool(Lookup)],
    "text_format": Answer,
}
responses = openai.OpenAI().responses

response = responses.parse(**ask, input=QUESTION)
while (call := response.output[0]).type == "function_call":
    output = get_order(call.parsed_arguments.number)
    result = {"type": "function_call_output", "call_id": call.call_id, "output": output}
    response = responses.parse(**ask, input=[result], previous_response_id=response.id)
assert response.output_parsed.items
