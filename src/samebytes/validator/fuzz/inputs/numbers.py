"""Doubles of every kind, for a long run of numbers."""

import math
import struct
from random import Random


def any_number(random: Random) -> str:
    """Raw bits are nearly all huge or tiny, so some numbers are drawn where notations change."""
    kind = random.random()
    if kind < 0.02:  # a few digits at any magnitude, which raw bits never give
        return f"{random.choice([1, random.randrange(1, 100)])}e{random.randint(-323, 306)}"
    if kind < 0.2:
        digits = random.randrange(10 ** random.randint(1, 17))
        return repr(float(f"{random.choice('+-')}0.{digits}e{random.randint(-9, 24)}"))
    bits = random.getrandbits(64)
    if kind < 0.25:  # near a power of two, where the gap below a double is half the gap above
        bits = bits >> 52 << 52 | random.choice([0, 1, 2**52 - 1])
    elif kind < 0.3:  # subnormal
        bits >>= random.randint(12, 63)
    double = struct.unpack(">d", bits.to_bytes(8))[0]
    return repr(double) if math.isfinite(double) else any_number(random)
