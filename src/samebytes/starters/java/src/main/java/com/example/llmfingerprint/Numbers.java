package com.example.llmfingerprint;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** Writes a double as ECMAScript does. Double.toString gives too many digits for some. */
final class Numbers {
  // The nearest decimal first. At a power of two, only the one above may read back.
  private static final List<RoundingMode> CANDIDATES =
      List.of(RoundingMode.HALF_EVEN, RoundingMode.UP);

  private Numbers() {}

  static String write(double value) {
    if (!Double.isFinite(value)) {
      throw new RefusalException(
          "non-finite-number", "a number is too large for a double"); // REF-2
    }
    if (value == 0) {
      return "0"; // NUM-4
    }
    return (value < 0 ? "-" : "") + notation(shortest(Math.abs(value)));
  }

  // NUM-2. Seventeen digits always read back, so the loop ends.
  @SuppressWarnings("PMD.AvoidDecimalLiteralsInBigDecimalConstructor") // the exact value is wanted
  private static BigDecimal shortest(double value) {
    var exact = new BigDecimal(value);
    // A normal double tells all decimals of 15 digits apart, so a shorter one shows as zeros.
    for (int digits = value < Double.MIN_NORMAL ? 1 : 15; ; digits++) {
      for (RoundingMode mode : CANDIDATES) {
        BigDecimal candidate = exact.round(new MathContext(digits, mode));
        if (Double.parseDouble(candidate.toString()) == value) {
          return candidate.stripTrailingZeros();
        }
      }
    }
  }

  // NUM-3
  private static String notation(BigDecimal number) {
    int n = number.precision() - number.scale();
    if (-6 < n && n <= 21) {
      return number.toPlainString();
    }
    return number.scaleByPowerOfTen(1 - n).toPlainString() + (n > 0 ? "e+" : "e") + (n - 1);
  }
}
