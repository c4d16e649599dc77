using System.Text.Json;
using System.Text.Json.Nodes;

namespace LlmFingerprint;

/// <summary>The model and the token counts that a response names.</summary>
internal sealed class Reply
{
    private static readonly string[] Models =
    [
        "model",
        "message.model", // Anthropic's first event
        "content_block.to.model", // Anthropic's fallback
        "response.model", // OpenAI Responses' events
        "modelVersion", // Gemini
        "trace.promptRouter.invokedModelId", // Bedrock's Converse
    ];
    private static readonly string[] Usages = ["usage", "message.usage", "response.usage", "usageMetadata"];

    public string? Model { get; private set; }
    public JsonObject? Usage { get; private set; }

    /// <summary>Null unless the text is an object in which that member is a string.</summary>
    public static string? TextIn(ReadOnlyMemory<byte> json, string name)
    {
        using var document = Parse(json);
        return Text(Member(document?.RootElement, name));
    }

    /// <summary>Takes a whole response, or one event of a stream.</summary>
    public void Read(ReadOnlyMemory<byte> text)
    {
        if (text.Span.IndexOf("\"model"u8) < 0 && text.Span.IndexOf("\"usage"u8) < 0)
        {
            return; // as most events of a stream
        }
        using var document = Parse(text);
        var value = document?.RootElement ?? default;
        // Without alt=sse, Gemini streams one array of events.
        JsonElement[] events = value.ValueKind == JsonValueKind.Array ? [.. value.EnumerateArray()] : [value];
        Array.ForEach(events, Note);
    }

    private void Note(JsonElement root)
    {
        JsonElement? At(string path) => path.Split('.').Aggregate((JsonElement?)root, Member);

        Model = Models.Select(At).Select(Text).FirstOrDefault(name => !string.IsNullOrEmpty(name), Model);
        foreach (var path in Usages)
        {
            Count(At(path));
        }
    }

    private void Count(JsonElement? usage)
    {
        if (usage is not { ValueKind: JsonValueKind.Object } counts)
        {
            return;
        }
        foreach (var count in counts.EnumerateObject().Where(count => count.Value.ValueKind != JsonValueKind.Null))
        {
            (Usage ??= [])[count.Name] = JsonNode.Parse(count.Value.GetRawText());
        }
    }

    private static JsonDocument? Parse(ReadOnlyMemory<byte> text)
    {
        try
        {
            return JsonDocument.Parse(text, new() { MaxDepth = CanonicalJson.MaxDepth });
        }
        catch (JsonException)
        {
            return null; // such as an event that was cut off
        }
    }

    private static JsonElement? Member(JsonElement? parent, string name)
    {
        try
        {
            return parent is { ValueKind: JsonValueKind.Object } value && value.TryGetProperty(name, out var member)
                ? member
                : null;
        }
        catch (InvalidOperationException)
        {
            return null; // a name has a lone surrogate
        }
    }

    private static string? Text(JsonElement? value)
    {
        try
        {
            return value?.ValueKind == JsonValueKind.String ? value.Value.GetString() : null;
        }
        catch (InvalidOperationException)
        {
            return null; // it has a lone surrogate
        }
    }
}
