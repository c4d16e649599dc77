"""Amazon Bedrock's model invocation log, as it is delivered to S3 or CloudWatch Logs."""

from typing import Any

from samebytes.logs.call import Call, NotACall, bare_url
from samebytes.logs.times import moment
from samebytes.providers.bedrock import invocation_url
from samebytes.providers.response_reader import read_response
from samebytes.reference.parse import RepeatedName
from samebytes.values.pointers import resolve


def takes(line: dict[str, Any]) -> bool:
    return line.get("schemaType") == "ModelInvocationLog"


def read_line(line: dict[str, Any], _source: str) -> Call | NotACall | None:
    """None for a call that failed, which its SDK may have sent again under another line."""
    if line.get("errorCode"):
        return None
    body = resolve(line, "/input/inputBodyJson")
    if not isinstance(body, str | dict | RepeatedName):
        if resolve(line, "/input/inputBodyS3Path"):
            return NotACall(
                "a Bedrock call whose body is in S3, as those over 100 KB are",
                "put the file at its inputBodyS3Path into the line, as inputBodyJson",
            )
        return NotACall("a Bedrock call with no body", "turn on the delivery of text to the log")
    answer = resolve(line, "/output/outputBodyJson")
    is_stream = isinstance(answer, list)
    response = read_response(None if is_stream else answer)
    for event in answer if is_stream else ():
        response.note(event)
    return Call(
        body=body,
        url=_url(line.get("region"), line.get("modelId"), line.get("operation")),
        time=moment(line.get("timestamp")),
        response_model=response.model,
        response_id=response.id,
        usage=response.usage,
    )


def _url(region: Any, model: Any, operation: Any) -> str | None:
    if not (isinstance(model, str) and isinstance(operation, str)):
        return None
    return bare_url(
        invocation_url(region if isinstance(region, str) else "unknown", model, operation)
    )
