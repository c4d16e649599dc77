"""Amazon Bedrock's model invocation log, as it is delivered to S3 or CloudWatch Logs."""

from typing import Any

from samebytes.logs.call import BadCall, Call, bare_url
from samebytes.logs.exchanges import add_response
from samebytes.logs.finder import Found
from samebytes.logs.times import moment
from samebytes.providers.bedrock import invocation_url
from samebytes.reference.parse import RepeatedName
from samebytes.values.pointers import resolve

_IN_S3 = (
    "a Bedrock call whose body is in S3, as those over 100 KB are; "
    "put the file at its inputBodyS3Path into the line, as inputBodyJson"
)
_NO_BODY = "a Bedrock call with no body; turn on the delivery of text to the log"


def calls(found: Found) -> list[Call | BadCall] | None:
    line = found.value
    if line.get("schemaType") != "ModelInvocationLog":
        return None
    if line.get("errorCode"):  # its SDK may have sent it again, under another line
        return []
    body = resolve(line, "/input/inputBodyJson")
    if not isinstance(body, str | dict | RepeatedName):
        return [BadCall(_IN_S3 if resolve(line, "/input/inputBodyS3Path") else _NO_BODY)]
    call = Call(body=body, url=_url(line), time=moment(line.get("timestamp")))
    add_response(call, None, resolve(line, "/output/outputBodyJson"))
    return [call]


def _url(line: dict[str, Any]) -> str | None:
    match line:
        case {"modelId": str(model), "operation": str(operation)}:
            return bare_url(invocation_url(str(line.get("region", "unknown")), model, operation))
    return None
