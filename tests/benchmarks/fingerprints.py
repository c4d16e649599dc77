"""`fingerprint` and `fingerprint_json` beside other ways to hash a request, all in one run."""

import hashlib
import json
import timeit
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import jcs
import msgspec
import rfc8785
import text_peers
from workloads import WORKLOADS

import samebytes

ROUNDS = 40


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def timer(function):
    """A function of a number of calls that gives the seconds they take."""
    return timeit.Timer(function).timeit


def best_times(timers, size):
    calls = max(1, 400_000 // size)
    # In turns, so that a busy moment falls on all alike.
    rounds = [[seconds(calls) / calls for seconds in timers] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def print_head(*columns):
    print(f"| Input | Size | {' | '.join(columns)} |")
    print(f"|---|--:|{'--:|' * len(columns)}")


def print_row(name, size, ours, ratios):
    cells = [name, f"{size / 1000:,.0f} KB", f"{ours * 1e6:,.0f} µs"]
    print(f"| {' | '.join([*cells, *(f'{ratio:.2f}' for ratio in ratios)])} |")


def from_a_value(name, value):
    canonical = samebytes.canonicalize(value)
    assert canonical == rfc8785.dumps(value)
    ways = [
        lambda: samebytes.fingerprint(value),
        lambda: sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()),
        lambda: sha256(rfc8785.dumps(value)),
        lambda: sha256(jcs.canonicalize(value)),
        lambda: sha256(msgspec.json.encode(value, order="sorted")),
        lambda: sha256(canonical),
    ]
    ours, *others, unchecked, hashing = best_times(list(map(timer, ways)), len(canonical))
    ratios = [*(other / ours for other in others), ours / hashing, unchecked / hashing]
    print_row(name, len(canonical), ours, ratios)


def from_text(name, value, peers, path):
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()  # as SDKs send it
    path.write_bytes(text)
    canonical, expected = rfc8785.dumps(value), samebytes.fingerprint_json(text)
    assert expected == f"sha256:{sha256(canonical)}"

    def by_peer(ask, calls):
        seconds, found = ask(path.name, calls)
        assert found == expected
        return seconds

    timers = [
        timer(lambda: samebytes.fingerprint_json(text)),
        *(partial(by_peer, ask) for ask in peers.values()),
        timer(lambda: sha256(msgspec.json.encode(msgspec.json.decode(text), order="sorted"))),
        timer(lambda: sha256(canonical)),
    ]
    ours, *others, hashing = best_times(timers, len(text))
    print_row(name, len(text), ours, [*(other / ours for other in others), ours / hashing])


OVER_HASHING = "Ours over SHA-256 alone"
print_head("`fingerprint`", "Recipe", "rfc8785", "jcs", OVER_HASHING, "msgspec, unchecked, over it")
for name, value in WORKLOADS.items():
    from_a_value(name, value)
print()
with TemporaryDirectory() as folder, text_peers.running_in(Path(folder)) as peers:
    print_head("`fingerprint_json`", *peers, "msgspec, unchecked", OVER_HASHING)
    for name, value in WORKLOADS.items():
        from_text(name, value, peers, Path(folder, "text.json"))
