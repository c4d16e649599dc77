import anthropic
from shop import QUESTION, Answer, get_order

for stream in (False, True):
    runner = anthropic.Anthropic().beta.messages.tool_runner(
        model="claude-sonnet-5-5",
        max_tokens=999,
        messages=[{"role": "user", "content": QUESTION}],
        tools=[anthropic.beta_tool(get_order)],
        output_format=Answer,
        stream=stream,
    )
    assert runner.until_done().parsed_output.items
