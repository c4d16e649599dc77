using System.Text;
using LlmFingerprint;

namespace Tests;

/// <summary>Where .NET's own number routines go wrong, and inputs that no vector can carry.</summary>
internal static class EdgeTests
{
    public static IEnumerable<Test> All() =>
    [
        Writes("7915441058943865344.000", "7915441058943865000"),
        Writes("93916961019951464.000000000000000", "93916961019951460"),
        Writes("240448072999020810240.0e-1", "24044807299902080000"),
        Writes("2.98023223876953125e-8", "2.9802322387695312e-8"),
        Writes("4.1045368012983762e-289", "4.1045368012983762e-289"),
        Writes("10e-99999999999999999999", "0"),
        Refuses("non-finite-number", "a huge exponent", () => Canonical("10e99999999999999999999")),
        Refuses("too-deep", "hostile nesting", () => Canonical(new string('[', 100_000) + new string(']', 100_000))),
        Refuses("invalid-json", "a cut text", () => Canonical("[1,")),
        Refuses("duplicate-name", "a repeated name", () => Canonical("""{"a":1,"a":1}""")),
        Refuses("lone-surrogate", "half a pair in a source", () => Chains.Chain([new("\ud83d::A", "")])),
        Refuses("lone-surrogate", "half a pair in a content", () => Chains.Chain([new("A", "\ud83d")])),
        Refuses("lone-surrogate", "half a pair in the tools", () => Chains.Chain([], "\ud83d")),
    ];

    private static Test Writes(string json, string expected) =>
        Test.Of($"writes {json}", () => Test.Equal(expected, Canonical(json)));

    private static Test Refuses(string code, string what, Action action) =>
        Test.Of($"refuses {what}", () => Test.Equal(code, Test.Throws<RefusalException>(action).Code));

    private static string Canonical(string json) =>
        Encoding.UTF8.GetString(CanonicalJson.Canonicalize(Encoding.UTF8.GetBytes(json)));
}
