using System.Globalization;

namespace LlmFingerprint;

/// <summary>Reads a JSON number as a double, and writes it as ECMAScript does.</summary>
internal static class Numbers
{
    private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

    public static string Canonical(string token) => Write(double.Parse(WithoutFinalZeros(token), Invariant));

    // NUM-1, NUM-5. .NET takes final zeros for more than nothing, and so rounds a tie such as
    // 7915441058943865344.000 up. They are moved to the exponent.
    private static string WithoutFinalZeros(string token)
    {
        var mark = token.AsSpan().IndexOfAny('e', 'E');
        var mantissa = mark < 0 ? token : token[..mark];
        if (!mantissa.EndsWith('0'))
        {
            return token;
        }
        var kept = mantissa.TrimEnd('0');
        if (kept.Contains('.') && !kept.EndsWith('.'))
        {
            return kept + token[mantissa.Length..];
        }
        var whole = mantissa.Split('.')[0];
        var digits = whole.TrimEnd('0');
        // A double, because an exponent may be of any length.
        var exponent = (mark < 0 ? 0 : double.Parse(token.AsSpan(mark + 1), Invariant)) + whole.Length - digits.Length;
        return digits is "" or "-" ? "0" : string.Create(Invariant, $"{digits}e{(long)exponent}");
    }

    private static string Write(double value) => value switch
    {
        double.PositiveInfinity => throw new RefusalException("non-finite-number", "a number is too large"), // REF-2
        0 => "0", // NUM-4
        < 0 => "-" + Write(-value),
        _ => Notation(Shortest(value)),
    };

    // NUM-2. For two powers of two, 2^-25 and 2^-958, "R" gives a digit too few to read back.
    private static string Shortest(double value)
    {
        var text = value.ToString("R", Invariant);
        return double.IsPow2(value) && double.Parse(text, Invariant) != value ? value.ToString("G17", Invariant) : text;
    }

    // NUM-3. .NET turns to an exponent sooner than ECMAScript, and pads it.
    private static string Notation(string shortest)
    {
        if (shortest.Split('E') is not [var mantissa, var exponent])
        {
            return shortest;
        }
        var digits = mantissa.Replace(".", "", StringComparison.Ordinal);
        var point = int.Parse(exponent, Invariant) + 1;
        return point switch
        {
            > 21 or <= -6 => $"{mantissa}e{exponent[0]}{exponent[1..].TrimStart('0')}",
            <= 0 => "0." + new string('0', -point) + digits,
            _ when point < digits.Length => digits.Insert(point, "."),
            _ => digits.PadRight(point, '0'),
        };
    }
}
