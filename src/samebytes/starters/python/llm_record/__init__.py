"""Log records of calls to a model. They hold no prompt text."""

from llm_record._hook import attach
from llm_record._record import Record, record, span_attributes

__all__ = ["Record", "attach", "record", "span_attributes"]
