using System.Buffers;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace LlmFingerprint;

/// <summary>The model and the token counts that a response names. Of a stream it holds one line.</summary>
internal sealed class Reply(string? mediaType)
{
    private readonly ArrayBufferWriter<byte> held = new();

    public string? Model { get; private set; }
    public JsonObject? Usage { get; private set; }

    public static string? ModelIn(byte[] request)
    {
        using var document = Parse(request);
        return Text(Member(document?.RootElement, "model"));
    }

    public void Feed(ReadOnlySpan<byte> chunk)
    {
        while (mediaType == "text/event-stream" && chunk.IndexOf((byte)'\n') is var end and >= 0)
        {
            held.Write(chunk[..end]);
            ReadHeld();
            chunk = chunk[(end + 1)..];
        }
        if (mediaType is "text/event-stream" or "application/json")
        {
            held.Write(chunk);
        }
    }

    /// <summary>Reads one line of a stream, or a whole response.</summary>
    public void ReadHeld()
    {
        var text = held.WrittenMemory;
        held.ResetWrittenCount();
        if (text.Span.IndexOf("\"model\""u8) < 0 && text.Span.IndexOf("\"usage\""u8) < 0)
        {
            return;
        }
        using var document = Parse(text.Span.StartsWith("data:"u8) ? text["data:".Length..] : text);
        var root = document?.RootElement;
        // Anthropic's events wrap a "message", and those of OpenAI Responses a "response".
        foreach (var part in new[] { root, Member(root, "message"), Member(root, "response") })
        {
            Name(part);
            Count(Member(part, "usage"));
        }
        var block = Member(root, "content_block");
        if (Text(Member(block, "type")) == "fallback") // another model takes over in mid-stream
        {
            Name(Member(block, "to"));
        }
    }

    private void Name(JsonElement? part) => Model = Text(Member(part, "model")) is { Length: > 0 } name ? name : Model;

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
