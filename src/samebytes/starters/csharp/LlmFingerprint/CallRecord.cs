using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

namespace LlmFingerprint;

/// <summary>What to log for one call: the record of the samebytes spec. It holds no prompt text.</summary>
/// <param name="RequestFp">Null if the body has no fingerprint, and then <see cref="Refused"/> says why.</param>
public sealed record CallRecord(
    [property: JsonIgnore(Condition = JsonIgnoreCondition.Never)] string? RequestFp,
    [property: JsonIgnore(Condition = JsonIgnoreCondition.Never)] string? TemplateVersion,
    [property: JsonIgnore(Condition = JsonIgnoreCondition.Never)] string? RequestedModel,
    [property: JsonIgnore(Condition = JsonIgnoreCondition.Never)] string? ResponseModel)
{
    private static readonly JsonSerializerOptions Options = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
    };

    public string? Refused { get; init; }
    public DateTime? Time { get; init; }
    public string? Url { get; init; }
    public string? Case { get; init; }
    public string? Session { get; init; }
    public int? Status { get; init; }
    public JsonObject? Usage { get; init; }

    /// <summary>One line of JSON, without its line end.</summary>
    public string ToJson() => JsonSerializer.Serialize(this, Options);
}
