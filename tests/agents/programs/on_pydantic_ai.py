import asyncio

from pydantic_ai import Agent, NativeOutput
from shop import QUESTION, Answer, get_order

MODELS = (
    "openai-chat:gpt-4.1",
    "openai-responses:gpt-6.1-sol",
    "anthropic:claude-sonnet-5-5",
    "google:gemini-3-pro-preview",
    "bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0",
)


async def main():
    for model in MODELS:
        for output in (Answer, NativeOutput(Answer)):
            agent = Agent(model, tools=[get_order], output_type=output)
            assert (await agent.run(QUESTION)).output.items
            async with agent.run_stream(QUESTION + "?") as answer:
                assert (await answer.get_output()).items


asyncio.run(main())
