"""LiteLLM's standard logging payload: the caller's arguments, before LiteLLM made a request."""

from typing import Any

from samebytes.logs.call import NotACall


def takes(line: dict[str, Any]) -> bool:
    return "call_type" in line and ("litellm_call_id" in line or "model_parameters" in line)


def read_line(_line: dict[str, Any], _source: str) -> NotACall:
    return NotACall(
        "LiteLLM's standard logging payload, which does not hold the body sent",
        'log {"body": ...} with the complete_input_dict that log_pre_api_call gets, '
        "or run the program under samebytes record",
    )
