"""Uses the installed package: prints the record of its argument, and a value's fingerprint."""

import json
import sys

from llm_fingerprint import fingerprint_value
from llm_record import record

print(json.dumps(record(sys.argv[1].encode())))
print(fingerprint_value({"n": 1, "model": "m"}))
