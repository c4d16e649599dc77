using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using Adapter;
using LlmFingerprint;

namespace Tests;

/// <summary>Runs every vendored vector through the adapter's table of operations.</summary>
internal static class VectorTests
{
    private const string KnownFailures = "known-failures.txt";

    public static IEnumerable<Test> All()
    {
        var known = (File.Exists(KnownFailures) ? File.ReadAllLines(KnownFailures) : [])
            .Select(line => line.Split('#')[0].Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries))
            .Where(words => words.Length > 0)
            .Select(words => string.Join(' ', words))
            .ToHashSet();
        var unknown = known.ToHashSet();
        foreach (var (vector, op) in Load())
        {
            string[] entries = [$"{vector["id"]} {op}", $"{vector["id"]}"];
            unknown.ExceptWith(entries);
            yield return known.Overlaps(entries)
                ? Test.Of(entries[0], () => Test.Throws<Exception>(() => Verify(vector, op), "a known failure passes"))
                : Test.Of(entries[0], () => Verify(vector, op));
        }
        yield return Test.Of("each known failure names a vector", () => Test.Equal("", string.Join(", ", unknown)));
    }

    private static IEnumerable<(JsonNode Vector, string Op)> Load()
    {
        foreach (var (name, digest) in JsonNode.Parse(File.ReadAllText("vectors/manifest.json"))!["files"]!.AsObject())
        {
            var bytes = File.ReadAllBytes($"vectors/{name}");
            if (Convert.ToHexStringLower(SHA256.HashData(bytes)) != $"{digest}")
            {
                throw new InvalidDataException($"{name} does not match the manifest");
            }
            var group = JsonNode.Parse(bytes)!;
            string[] ops = $"{group["kind"]}" == "json" ? ["canonicalize", "fingerprint"] : [$"{group["kind"]}"];
            foreach (var (vector, op) in from vector in @group["vectors"]!.AsArray() from op in ops select (vector, op))
            {
                yield return (vector, op);
            }
        }
    }

    private static void Verify(JsonNode vector, string op)
    {
        var (input, expect) = (vector["input"]!, vector["expect"]!);
        var request = input["json"] is { } text ? new JsonObject { ["json_base64"] = Base64(text) } : input;
        object? Run() => Operations.ByName[op](JsonSerializer.SerializeToElement(request));

        if (expect["refused"] is not null)
        {
            Test.Throws<RefusalException>(() => Run(), "it was not refused");
            return;
        }
        var expected = op switch
        {
            "canonicalize" => Base64(expect["canonical"]!),
            "fingerprint" => expect["fingerprint"],
            _ => expect["result"],
        };
        var actual = JsonSerializer.SerializeToNode(Run(), Operations.Json);
        if (!JsonNode.DeepEquals(expected, actual))
        {
            throw new InvalidOperationException($"expected {expected?.ToJsonString()}, got {actual?.ToJsonString()}");
        }
    }

    private static JsonNode Base64(JsonNode text) => Convert.ToBase64String(Encoding.UTF8.GetBytes((string)text!));
}
