<?php

declare(strict_types=1);

namespace LlmFingerprint;

/** @internal A JSON number's canonical spelling, whatever the locale and the `precision` settings. */
final class Number
{
    private const GRAMMAR = '/\A(-?)(0|[1-9][0-9]*+)(?:\.([0-9]++))?+(?:[eE]([+-]?[0-9]++))?+\z/';
    // In the notation of NUM-3 already, but for a final ".0".
    private const PLAIN = '/\A(?|(0|-?[1-9][0-9]*)(?:\.0)?|(-?(?:[1-9][0-9]*\.|0\.(?!0{6}))[0-9]*[1-9]))\z/';

    /** Null if the token is not a number. */
    public static function canonical(string $token): ?string
    {
        if (strlen($token) <= 15 && preg_match(self::PLAIN, $token, $parts)) {
            return $parts[1]; // a double keeps any 15 digits
        }
        if (!preg_match(self::GRAMMAR, $token, $parts, PREG_UNMATCHED_AS_NULL)) {
            return null;
        }
        [, $sign, $whole, $fraction, $exponent] = $parts;
        // NUM-1. PHP caps an exponent at 19999, so the point is moved before the digits first (NUM-5).
        $digits = ltrim($whole . $fraction, '0');
        $point = (int) max(-999, min(999, strlen($digits) - strlen($fraction ?? '') + (float) $exponent));
        $magnitude = (float) "0.{$digits}0e$point";
        if (is_infinite($magnitude)) {
            throw new Refusal('non-finite-number', 'a number is too large for a double'); // REF-2
        }
        return $magnitude === 0.0 ? '0' : $sign . self::write($magnitude); // NUM-4, RULE-2
    }

    private static function write(float $magnitude): string
    {
        // NUM-2: a precision of -1 asks for the shortest digits.
        $shortest = sprintf('%.*H', -1, $magnitude);
        if (!str_contains($shortest, 'E')) {
            return $shortest;
        }
        [$mantissa, $exponent] = explode('E', $shortest);
        $digits = rtrim(str_replace('.', '', $mantissa), '0');
        $point = (int) $exponent + 1;
        // NUM-3: PHP turns to an exponent sooner than ECMAScript, and writes 1e+21 as 1.0E+21.
        return match (true) {
            $point > 21 || $point <= -6 => rtrim(substr_replace($digits, '.', 1, 0), '.') . "e$exponent",
            $point <= 0 => '0.' . str_repeat('0', -$point) . $digits,
            $point < strlen($digits) => substr_replace($digits, '.', $point, 0),
            default => str_pad($digits, $point, '0'),
        };
    }
}
