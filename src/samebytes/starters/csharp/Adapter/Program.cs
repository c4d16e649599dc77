// Speaks the samebytes adapter protocol: one JSON request a line in, one answer a line out.

using System.Text.Json;
using Adapter;
using LlmFingerprint;

using var input = new StreamReader(Console.OpenStandardInput(), bufferSize: 1 << 16);
using var output = Console.OpenStandardOutput();
while (input.ReadLine() is { } line)
{
    using var request = JsonDocument.Parse(line);
    output.Write([.. JsonSerializer.SerializeToUtf8Bytes(Answer(request.RootElement), Operations.Json), (byte)'\n']);
}

static object Answer(JsonElement request)
{
    var id = request.GetProperty("id").GetString();
    var ops = Operations.ByName.Keys;
    try
    {
        return request.GetProperty("op").GetString()! switch
        {
            "hello" => new { id, result = new { protocol = 1, name = "csharp-starter", version = "0.1.0", ops } },
            var op when Operations.ByName.TryGetValue(op, out var perform) => new { id, result = perform(request) },
            var op => new { id, error = $"unknown operation: {op}" },
        };
    }
    catch (RefusalException refusal)
    {
        return new { id, refused = refusal.Message };
    }
    catch (Exception error)
    {
        return new { id, error = $"{error.GetType().Name}: {error.Message}" };
    }
}
