using System.Buffers;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Text.Unicode;

namespace LlmFingerprint;

/// <summary>RFC 8785 and its digest. Ids such as REF-1 name clauses of the samebytes spec.</summary>
public static class CanonicalJson
{
    internal const int MaxDepth = 100; // RULE-4: the default is 64

    private static readonly SearchValues<char> Escaped =
        SearchValues.Create([.. Enumerable.Range(0, 0x20).Select(code => (char)code), '"', '\\']);

    /// <summary>The canonical bytes of one JSON text, given in UTF-8.</summary>
    /// <exception cref="RefusalException">The text is invalid.</exception>
    public static byte[] Canonicalize(ReadOnlyMemory<byte> json)
    {
        if (!Utf8.IsValid(json.Span))
        {
            throw new RefusalException("invalid-json", "the text is not UTF-8"); // REF-5
        }
        var text = new StringBuilder();
        try
        {
            var start = json.Span.StartsWith(Encoding.UTF8.Preamble) ? Encoding.UTF8.Preamble.Length : 0;
            using var document = JsonDocument.Parse(json[start..], new() { MaxDepth = MaxDepth });
            Write(document.RootElement, text);
        }
        catch (JsonException error) // REF-4. Its own message quotes the input.
        {
            var place = $"line {error.LineNumber + 1}, byte {error.BytePositionInLine}";
            throw error.Message.StartsWith("The maximum configured depth", StringComparison.Ordinal)
                ? new RefusalException("too-deep", $"nesting is deeper than {MaxDepth} at {place}")
                : new RefusalException("invalid-json", $"the text is not JSON at {place}");
        }
        catch (InvalidOperationException) // REF-1: thrown when a string is decoded
        {
            throw new RefusalException("lone-surrogate", "a string has a lone surrogate");
        }
        return Encoding.UTF8.GetBytes(text.ToString());
    }

    /// <summary>"sha256:" and the digest of the canonical bytes (FP-1).</summary>
    /// <exception cref="RefusalException">The text is invalid.</exception>
    public static string Fingerprint(ReadOnlyMemory<byte> json) =>
        "sha256:" + Convert.ToHexStringLower(SHA256.HashData(Canonicalize(json)));

    private static StringBuilder Write(JsonElement value, StringBuilder text) => value.ValueKind switch
    {
        JsonValueKind.Object => WriteObject(value, text),
        JsonValueKind.Array => WriteArray(value, text),
        JsonValueKind.String => WriteString(value.GetString(), text),
        JsonValueKind.Number => text.Append(Numbers.Canonical(value.GetRawText())),
        _ => text.Append(value.GetRawText()),
    };

    private static StringBuilder WriteObject(JsonElement value, StringBuilder text)
    {
        var members = value.EnumerateObject().Select(member => (member.Name, member.Value)).ToList();
        members.Sort((left, right) => string.CompareOrdinal(left.Name, right.Name)); // KEY-1
        text.Append('{');
        string? previous = null;
        foreach (var (name, member) in members)
        {
            if (name == previous)
            {
                throw new RefusalException("duplicate-name", "an object repeats a name"); // REF-3
            }
            WriteString(name, text.Append(previous is null ? "" : ","));
            Write(member, text.Append(':'));
            previous = name;
        }
        return text.Append('}');
    }

    private static StringBuilder WriteArray(JsonElement value, StringBuilder text)
    {
        text.Append('[');
        var comma = "";
        foreach (var element in value.EnumerateArray()) // ARR-1
        {
            Write(element, text.Append(comma));
            comma = ",";
        }
        return text.Append(']');
    }

    // STR-2, STR-3. Utf8JsonWriter escapes more than this, even with UnsafeRelaxedJsonEscaping.
    private static StringBuilder WriteString(ReadOnlySpan<char> rest, StringBuilder text)
    {
        text.Append('"');
        while (rest.IndexOfAny(Escaped) is var at and >= 0)
        {
            text.Append(rest[..at]).Append(Escape(rest[at]));
            rest = rest[(at + 1)..];
        }
        return text.Append(rest).Append('"');
    }

    private static string Escape(char character) => character switch
    {
        '"' => "\\\"",
        '\\' => @"\\",
        '\b' => @"\b",
        '\t' => @"\t",
        '\n' => @"\n",
        '\f' => @"\f",
        '\r' => @"\r",
        _ => $@"\u{(int)character:x4}",
    };
}
