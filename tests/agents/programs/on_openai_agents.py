import asyncio

from agents import Agent, Runner, function_tool
from shop import QUESTION, Answer, get_order

orders = Agent(name="Orders", tools=[function_tool(get_order)], output_type=Answer)
triage = Agent(name="Triage", handoffs=[orders])


async def main():
    assert (await Runner.run(triage, QUESTION)).final_output.items
    assert (await Runner.run(orders, QUESTION, auto_previous_response_id=True)).final_output.items
    streamed = Runner.run_streamed(orders, QUESTION)
    async for _ in streamed.stream_events():
        pass
    assert streamed.final_output.items


asyncio.run(main())
