"""How some runtimes read and print doubles."""

import math
import re
import struct
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from samebytes.faults.model.steps import Digits, digits_of, is_integer, refuse


def significant(count: int, magnitude: float) -> Digits:
    return digits_of(f"{magnitude:.{count - 1}e}")


def first_exact(counts: tuple[int, ...], magnitude: float) -> Digits:
    """The first of these precisions that reads back as the same double."""
    texts = (f"{magnitude:.{count - 1}e}" for count in counts)
    return digits_of(next(text for text in texts if float(text) == magnitude))


def single(double: float) -> float:
    """The nearest 32-bit float."""
    try:
        return float(struct.unpack("<f", struct.pack("<f", double))[0])
    except OverflowError:
        return math.copysign(math.inf, double)


def shortest_single(double: float) -> float:
    narrow = single(double)
    candidates = (float(f"{narrow:.{places}e}") for places in range(9))
    return next(candidate for candidate in candidates if single(candidate) == narrow)


def scaled(spelling: str) -> float:
    """A quick reader's result: up to 64 bits of digits, times a power of ten, rounded twice."""
    mantissa, _, power = spelling.lower().removeprefix("-").partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    if not digits or len(power) > 9:
        return float(spelling)
    kept = digits[:20] if int(digits[:20]) < 2**64 else digits[:19]
    exponent = int(power or 0) - len(fraction) + len(digits) - len(kept)
    double = float(kept)
    while exponent < -308 and double:
        double, exponent = double / 1e308, exponent + 308
    scale = float(f"1e{abs(exponent)}")
    double = double * scale if exponent >= 0 else double / scale
    if math.isinf(double):
        refuse()
    return -double if spelling[0] == "-" else double


def early_digits(spelling: str) -> float:
    """Ruby's reading, which stops at the first digit after the 60th that is not zero."""
    late = r"^(-?[0.]*+(?:\d\.?){60}[0.]*+\d)(\d+)"
    return float(re.sub(late, lambda found: found[1] + "0" * len(found[2]), spelling))


def capped_exponent(spelling: str, usual: float) -> float:
    mantissa, _, power = spelling.lower().partition("e")
    exponent = float(power or 0)
    return (
        float(f"{mantissa}e{math.copysign(19999, exponent):.0f}")
        if abs(exponent) > 19999
        else usual
    )


def short_whole_part(spelling: str, usual: float) -> float:
    """Go's slow path keeps 800 digits, and places the point by how many it has kept."""
    found = re.fullmatch(r"(-?\d{800})\d+(?:\.\d+)?([eE].+)?", spelling)
    return float(found[1] + (found[2] or "")) if found else usual


def sticky_zeros(spelling: str, usual: float) -> float:
    """serde_json notes that digits were cut off, without looking whether they were zeros."""
    found = re.fullmatch(r"(-?\d{768,})0([eE].+)?", spelling)
    return float(f"{found[1]}1{found[2] or ''}") if found else usual


def old_java(magnitude: float) -> Digits:
    """The digits of Double.toString before Java 19."""
    if magnitude.is_integer() and magnitude < 2**63:
        # Whole numbers are printed exactly, less the digits that are well below one ulp.
        unit = 10 ** (len(str(int(math.ulp(magnitude)) // 4)) - 1)
        return digits_of(str((int(magnitude) + unit // 2) // unit * unit))
    # Others get digits until they lie strictly inside a margin that is the same on both sides.
    exact = Fraction(magnitude)
    margin = Fraction(math.ulp(magnitude)) / (4 if math.frexp(magnitude)[0] == 0.5 else 2)
    point = significant(40, magnitude)[1]
    place = point - (1 if -3 < point <= 8 else 2)
    while True:
        step = Fraction(10) ** place
        count, rest = divmod(exact, step)
        low, high = rest < margin, step - rest < margin
        if low or high:
            nearest = round(exact / step) if low and high else count + high
            return digits_of(f"{nearest}e{place}")
        place -= 1


def decimal_pattern(spelling: str) -> str:
    """Java's DecimalFormat over an exact decimal: `0.#######` in the middle range, else `0E00`."""
    try:
        number = Decimal(spelling)
    except InvalidOperation:  # the exponent is too long
        refuse()
    if not number:
        return "0"
    if Decimal("1e-21") < number < Decimal("1e21"):
        return f"{number:.7f}".rstrip("0").rstrip(".")
    digit, _, exponent = f"{number:.0e}".partition("e")
    sign = exponent[0] if number > 0 or exponent[0] == "-" else ""
    return f"{digit}e{sign}{exponent[1:].zfill(2)}"


def exact_decimal(spelling: str) -> str:
    """PostgreSQL's numeric: up to 131,072 digits before the point, and 16,383 after it."""
    try:
        number = Decimal(spelling)
    except InvalidOperation:  # the exponent is too long
        refuse()
    exponent = int(number.as_tuple().exponent)
    if not -16_383 <= exponent < 2**30 - 1 or (number and number.adjusted() >= 131_072):
        refuse()
    return f"{number or number.copy_abs():f}"


def perl_integer(spelling: str) -> str | None:
    """JSON::PP's arithmetic on a number's text gives an integer, unless a point prevents that."""
    double = float(spelling)
    if is_integer(spelling):
        fits = len(spelling) <= 20 and -(2**63) <= int(spelling) < 2**64
        return str(int(spelling)) if fits else None
    is_integral = "." not in spelling or ("e" in spelling.lower() and abs(double) > 2**53)
    fits = double.is_integer() and -(2**63) <= double < 2**64
    return str(int(double)) if is_integral and fits else None


def perl_string(spelling: str, usual: str | None) -> str | None:
    """JSON::PP keeps a long integer as text, and takes a float for text if adding 0 respells it."""
    if is_integer(spelling):
        return f'"{spelling}"' if len(spelling) > 20 else usual
    if 2**53 <= abs(double := float(spelling)) < 2**62 and perl_integer(spelling) is None:
        return f'"{double:.15g}"'
    return usual


def overestimated(magnitude: float, usual: Digits) -> Digits:
    """The digits of java-json-canonicalization, whose slow path miscounts a subnormal's bits.

    Its fast path leaves it only a few of those. One more, 1e-315, stalls it.
    """
    if magnitude not in (1e-320, 1e-314):
        return usual
    bits = round(magnitude / math.ulp(0))
    zeros = (bits & -bits).bit_length() - 1
    fraction = 2 * (bits >> zeros)  # meant to lie between 1 and 2
    # A tangent stands in for the logarithm, and is far too high this far from 1.5.
    logarithm = math.log10(1.5) + (fraction - 1.5) / (1.5 * math.log(10))
    point = math.floor(logarithm + (zeros - 1075) * math.log10(2))
    if point > 0:  # a power of five this large overflows BigInteger
        refuse()
    return "0" * (point - usual[1]) + usual[0], point
