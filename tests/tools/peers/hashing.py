"""Puts a `canonicalize` adapter behind `fingerprint` alone, so that `check` sees only hashes."""

import base64
import hashlib
import json
import subprocess
import sys


def main(command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as adapter:
        for request in map(json.loads, sys.stdin):
            op = request["op"].replace("fingerprint", "canonicalize")
            adapter.stdin.write(json.dumps(request | {"op": op}).encode() + b"\n")
            adapter.stdin.flush()
            answer = json.loads(adapter.stdout.readline())
            if op == "hello":
                answer["result"]["ops"] = ["fingerprint"]
            elif "result" in answer:
                digest = hashlib.sha256(base64.b64decode(answer["result"]))
                answer["result"] = f"sha256:{digest.hexdigest()}"
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
