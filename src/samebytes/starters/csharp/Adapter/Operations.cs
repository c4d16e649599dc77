using System.Text.Json;
using LlmFingerprint;

namespace Adapter;

/// <summary>The operations on offer. Each takes a request of the adapter protocol, and gives its result.</summary>
public static class Operations
{
    public static readonly JsonSerializerOptions Json = JsonSerializerOptions.Web;

    public static readonly IReadOnlyDictionary<string, Func<JsonElement, object?>> ByName =
        new Dictionary<string, Func<JsonElement, object?>>
        {
            ["canonicalize"] = request => CanonicalJson.Canonicalize(Text(request)), // bytes are written in base64
            ["fingerprint"] = request => CanonicalJson.Fingerprint(Text(request)),
            ["chain"] = request => Chains.Chain(Fragments(request), request.GetProperty("tool_serial").GetString()),
            ["invalidation"] = request => Chains.Invalidation(Links(request, "current")!, Links(request, "previous")),
            ["divergence"] = request => Chains.Divergence(Links(request, "current")!, Links(request, "previous")),
        };

    private static byte[] Text(JsonElement request) => request.GetProperty("json_base64").GetBytesFromBase64();

    private static Fragment[] Fragments(JsonElement request) =>
        request.GetProperty("fragments").Deserialize<Fragment[]>(Json)!;

    private static Link[]? Links(JsonElement request, string name) =>
        request.GetProperty(name).Deserialize<Link[]>(Json);
}
