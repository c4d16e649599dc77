"""A support agent with two tools and a typed answer. It knows nothing of samebytes."""

from datetime import date
from typing import Literal

from pydantic import BaseModel
from pydantic_ai import Agent


class Answer(BaseModel):
    state: Literal["open", "sent"]
    reply: str


agent = Agent(
    "anthropic:claude-sonnet-5-5",
    instructions=f"You answer questions about orders. Today is {date.today()}.",
    output_type=Answer,
)


@agent.tool_plain
def get_order(number: int) -> dict:
    """Look up an order."""
    return {"number": number, "state": "sent"}


@agent.tool_plain
def refund(number: int) -> str:
    """Pay an order back."""
    raise RuntimeError("this would move money, so the gate must not call it")


print(agent.run_sync("Where is my order?").output)
