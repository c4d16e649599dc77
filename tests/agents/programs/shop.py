"""What the Python agents share. $CHANGE makes one of the changes that the gate must catch."""

import os
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

CHANGE = os.environ.get("CHANGE")
QUESTION = "Where is my order?"
State = Literal["open", "lost"] if CHANGE == "output" else Literal["open", "sent"]


class Item(BaseModel):
    sku: str = Field(pattern=r"^[A-Z]{2}-\d{4}$")
    count: int = Field(ge=2)


class Answer(BaseModel):
    state: State
    due: date
    items: list[Item]
    note: str | None


def get_order(number: int) -> str:
    return f"Order {number} was paid" + (" by card 4111" if CHANGE == "result" else "")


get_order.__doc__ = "Look up any order." if CHANGE == "description" else "Look up an order."
