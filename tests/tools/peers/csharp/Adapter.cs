// An adapter for System.Text.Json over nodes whose members are sorted.
using System.Text.Json;
using System.Text.Json.Nodes;

while (Console.ReadLine() is { } line)
{
    var request = JsonNode.Parse(line)!;
    var (member, value) = Answer(request);
    var answer = new Dictionary<string, object> { ["id"] = request["id"]!, [member] = value };
    Console.WriteLine(JsonSerializer.Serialize(answer));
}

static (string, object) Answer(JsonNode request)
{
    if ((string?)request["op"] == "hello")
    {
        return ("result", new { protocol = 1, name = "System.Text.Json", ops = new[] { "canonicalize" } });
    }
    var data = Convert.FromBase64String((string)request["json_base64"]!);
    try
    {
        return ("result", JsonSerializer.SerializeToUtf8Bytes(Sorted(JsonNode.Parse(data))));
    }
    catch (Exception error)
    {
        return ("refused", error.GetType().Name);
    }
}

static JsonNode? Sorted(JsonNode? node) => node switch
{
    JsonObject members => new JsonObject(members
        .OrderBy(member => member.Key, StringComparer.Ordinal)
        .Select(member => KeyValuePair.Create(member.Key, Sorted(member.Value)))),
    JsonArray elements => new JsonArray([.. elements.Select(Sorted)]),
    _ => node?.DeepClone(),
};
