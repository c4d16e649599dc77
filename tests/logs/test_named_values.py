"""The fingerprints that `audit` finds in a service's output."""

import base64
import json

import pytest

from samebytes import fingerprint
from samebytes.logs.named_values import NO_DIGEST, Logged, values_in_line

FP, OTHER = fingerprint(1), fingerprint(2)
BASE64 = base64.b64encode(bytes.fromhex(FP[7:])).decode()


@pytest.mark.parametrize(
    ("line", "found"),
    [
        (json.dumps({"a": [{"request_fp": FP, "case": "q 1"}]}), [(FP, "q 1")]),
        (json.dumps({"msg": json.dumps({"request_fp": FP})}), [(FP, None)]),
        (json.dumps({"msg": f"sent\nrequest_fp={FP}"}), [(FP, None)]),
        (json.dumps({"request_fp": FP, "body": f"request_fp: {OTHER}"}), [(FP, None)]),
        (json.dumps([{"request_fp": FP}, {"request_fp": None}]), [(FP, None), (None, None)]),
        (f"level=info case=q1 llm.request_fp={FP} ms=3", [(FP, "q1")]),
        (f"  request_fp: \x1b[32m'{FP}'\x1b[39m,", [(FP, None)]),
        (f"\x1b[36mrequest_fp\x1b[0m={FP}", [(FP, None)]),
        (f'{{:request_fp=>"{FP}"}}', [(FP, None)]),
        (f"[INFO] The request_fp is {FP}.", [(FP, None)]),
        (f"request_fp {FP[7:23]}", [(FP[7:23], None)]),
        (f"    [request_fp] => {FP}", [(FP, None)]),
        (json.dumps({"prompt": "Use case: q0", "request_fp": FP}), [(FP, None)]),
        (json.dumps({"prompt": '{"case": "q0"}', "request_fp": FP}), [(FP, None)]),
        (json.dumps({"m": json.dumps({"p": "case=q0", "request_fp": FP})}), [(FP, None)]),
        (json.dumps({"m": json.dumps({"case": "q1", "request_fp": FP})}), [(FP, "q1")]),
        (json.dumps({"case": "q1", "m": f"request_fp={FP}"}), [(FP, "q1")]),
        (str({"prompt": "case: q0", "case": "q1", "request_fp": FP}), [(FP, "q1")]),
        (f'prompt="a case=q0" case=q1 request_fp={FP}', [(FP, "q1")]),
        (f"Use case: q0, request_fp: {FP}", [(FP, None)]),
        (f"INFO case: q1, request_fp: {FP}", [(FP, "q1")]),
        (f"request_fp={BASE64}", [(BASE64, None)]),
        ('request_fp="patient_John_Smith_has_diabetes_type_two_ok"', [(NO_DIGEST, None)]),
        (f'request_fp="sk-proj-{BASE64[8:43]}"', [(NO_DIGEST, None)]),
        ("{'request_fp': None}", [(None, None)]),
        ("request_fp=[object Promise]", [(NO_DIGEST, None)]),
        (f"parent_request_fp={FP} request_fp_old={FP}", []),
        (f'case=q1 sent {{"request_fp": "{FP}"}}', [(FP, "q1")]),
        (f'  "samebytes.request_fp": "{FP}",', [(FP, None)]),
        (f'{{"case": "q1", "request_fp": "{FP}", "usage": {{"torn', [(FP, "q1")]),
        (f'level=info msg="sent\\nrequest_fp={FP} case=q1"', [(FP, "q1")]),
        (json.dumps({"a": {"request_fp": FP}, "p": f"request_fp={OTHER}"}), [(FP, None)]),
        (json.dumps({"request_fp": {}}), [(NO_DIGEST, None)]),
        (f"it's the users' request_fp={FP}", [(FP, None)]),
        (
            json.dumps([{"request_fp": FP}, {"request_fp": OTHER, "case": "q1"}]),
            [(FP, None), (OTHER, "q1")],
        ),
        ("ok 3 - request_fp matches", []),
        ("    log({ request_fp: fingerprint(body) })", []),
    ],
)
def test_a_value_is_found_in_any_format(line, found):
    assert values_in_line(line.encode() + b"\r\n", "request_fp") == [Logged(*f) for f in found]
