using System.Security.Cryptography;
using System.Text;

namespace LlmFingerprint;

/// <summary>A piece of a prompt, and the name of what made it.</summary>
public sealed record Fragment(string Source, string Content);

/// <summary>One part of a prompt, and its SHA-256 in hex.</summary>
public sealed record Link(string Name, string Digest);

/// <summary>Where two chains part. The kind is changed, removed, added or moved.</summary>
public sealed record Divergence(int Index, string Category, string Kind);

/// <summary>Prefix chains. Ids such as CHAIN-1 name clauses of the samebytes spec.</summary>
public static class Chains
{
    private const string Prefix = "prefix";
    private const string Tools = "tool_schemas";

    private static readonly UTF8Encoding StrictUtf8 = new(false, throwOnInvalidBytes: true);

    /// <summary>A link for each category of the prompt, one for the tools, and one over them all.</summary>
    /// <exception cref="RefusalException">A category is reserved, or a string has a lone surrogate.</exception>
    public static IReadOnlyList<Link> Chain(IEnumerable<Fragment> fragments, string? toolSerial = null)
    {
        var links = fragments
            .GroupBy(fragment => Category(fragment.Source), fragment => fragment.Content) // CHAIN-3
            .Select(contents => Hash(contents.Key, string.Join("\n\n", contents))) // CHAIN-4
            .ToList();
        if (toolSerial is not null)
        {
            links.Add(Hash(Tools, toolSerial)); // CHAIN-5
        }
        if (links.Count > 0)
        {
            links.Add(Hash(Prefix, string.Concat(links.Select(link => link.Digest)))); // CHAIN-6
        }
        return links;
    }

    /// <summary>The name of a link that differs, comparing by name.</summary>
    public static string? Invalidation(IEnumerable<Link> current, IEnumerable<Link>? previous)
    {
        if (previous is null)
        {
            return null; // INV-1
        }
        var (now, before) = (Parts(current), Parts(previous));
        return now.Except(before).FirstOrDefault()?.Name // INV-2
            ?? NamesOnlyIn(before, now).FirstOrDefault(); // INV-3, INV-4
    }

    /// <summary>Where two chains part and how, comparing by position.</summary>
    public static Divergence? Divergence(IEnumerable<Link> current, IEnumerable<Link>? previous)
    {
        if (previous is null)
        {
            return null; // DIV-1
        }
        var (now, before) = (Parts(current), Parts(previous));
        var index = now.Zip(before).TakeWhile(pair => pair.First.Digest == pair.Second.Digest).Count(); // DIV-2
        var (added, removed) = (NamesOnlyIn(now, before), NamesOnlyIn(before, now));
        return (now.ElementAtOrDefault(index)?.Name, before.ElementAtOrDefault(index)?.Name) switch
        {
            (null, null) => null, // DIV-1
            ({ } c, var p) when c == p => new(index, c, "changed"), // DIV-3
            (_, { } p) when removed.Contains(p) => new(index, p, "removed"), // DIV-4
            ({ } c, _) when added.Contains(c) => new(index, c, "added"), // DIV-5
            (null, _) => new(index, removed[0], "removed"), // DIV-6
            (_, null) => new(index, added[0], "added"), // DIV-7
            ({ } c, _) => new(index, c, "moved"), // DIV-8
        };
    }

    private static string Category(string source)
    {
        _ = Utf8(source);
        var piece = source.Split("::").LastOrDefault(piece => piece.Length > 0, ""); // CHAIN-1
        // CHAIN-2: .NET maps one code point to one, and leaves U+0130 alone.
        var name = piece.Replace("\u0130", "i\u0307", StringComparison.Ordinal).ToLowerInvariant();
        return name is Prefix or Tools
            ? throw new RefusalException("reserved-category", $"the category {name} is reserved") // CHAIN-7
            : name;
    }

    private static Link Hash(string name, string text) =>
        new(name, Convert.ToHexStringLower(SHA256.HashData(Utf8(text))));

    private static byte[] Utf8(string text)
    {
        try
        {
            return StrictUtf8.GetBytes(text);
        }
        catch (EncoderFallbackException)
        {
            throw new RefusalException("lone-surrogate", "a string has a lone surrogate"); // CHAIN-7
        }
    }

    private static List<Link> Parts(IEnumerable<Link> links) => [.. links.Where(link => link.Name != Prefix)];

    private static List<string> NamesOnlyIn(List<Link> these, List<Link> those) =>
        [.. these.Select(link => link.Name).Except(those.Select(link => link.Name))];
}
