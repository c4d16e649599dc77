"""`fingerprint` beside other ways to hash a request, all in one run."""

import hashlib
import json
import timeit

import jcs
import rfc8785
from workloads import WORKLOADS

import samebytes

ROUNDS = 40


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def best_times(value):
    canonical = samebytes.canonicalize(value)
    assert canonical == rfc8785.dumps(value)
    rivals = {
        "ours": lambda: samebytes.fingerprint(value),
        "recipe": lambda: sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()),
        "rfc8785": lambda: sha256(rfc8785.dumps(value)),
        "jcs": lambda: sha256(jcs.canonicalize(value)),
        "sha256": lambda: sha256(canonical),
    }
    calls = max(1, 400_000 // len(canonical))
    # In turns, so that a busy moment falls on all alike.
    rounds = [
        [timeit.timeit(rival, number=calls) / calls for rival in rivals.values()]
        for _ in range(ROUNDS)
    ]
    return len(canonical), [min(times) for times in zip(*rounds, strict=True)]


print("| Input | Size | `fingerprint` | Recipe | rfc8785 | jcs | Ours over SHA-256 alone |")
print("|---|--:|--:|--:|--:|--:|--:|")
for name, value in WORKLOADS.items():
    size, (ours, *others, hashing) = best_times(value)
    ratios = [f"{ratio:.1f}" for ratio in (*(other / ours for other in others), ours / hashing)]
    print(f"| {name} | {size / 1000:,.0f} KB | {ours * 1e6:,.0f} µs | {' | '.join(ratios)} |")
