import json
import sys

import dspy

for line in sys.stdin:
    print(dspy.cache.cache_key(json.loads(line)))
