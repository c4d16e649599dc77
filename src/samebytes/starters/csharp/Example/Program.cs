// Calls an OpenAI-style API through the handler, and prints a record of each call:
//   samebytes audit -- dotnet bin/Example.dll

using System.Net.Http.Json;
using LlmFingerprint;

if (Environment.GetEnvironmentVariable("OPENAI_BASE_URL") is not { Length: > 0 } baseUrl)
{
    Console.Error.WriteLine("OPENAI_BASE_URL is not set. Run this under samebytes audit.");
    return 2;
}

var handler = new RecordingHandler(record => Console.WriteLine(record.ToJson()))
{
    InnerHandler = new SocketsHttpHandler(),
};
using var client = new HttpClient(handler) { BaseAddress = new(baseUrl.TrimEnd('/') + "/") };
client.DefaultRequestHeaders.Authorization = new("Bearer", Environment.GetEnvironmentVariable("OPENAI_API_KEY"));
client.DefaultRequestHeaders.Add("samebytes-template-version", "greeting@1");

// JsonContent sends these names in camel case, so hashing JsonSerializer.Serialize(...) would be wrong.
using var plain = await client.PostAsJsonAsync("chat/completions", new
{
    Model = "gpt-4o-mini",
    Messages = new[] { new { Role = "user", Content = "Grüß dich 🦊" } },
    Temperature = 0.7f,
});
plain.EnsureSuccessStatusCode();

using var request = new HttpRequestMessage(HttpMethod.Post, "responses")
{
    Content = JsonContent.Create(new { Model = "gpt-4o-mini", Input = "Count to three.", Stream = true }),
};
using var streamed = await client.SendAsync(request, HttpCompletionOption.ResponseHeadersRead);
await streamed.EnsureSuccessStatusCode().Content.CopyToAsync(Stream.Null);
return 0;
