// See ../hooks.py.

using LlmFingerprint;

var (calls, body) = (int.Parse(args[0], null), File.ReadAllBytes(args[1]));
using var plain = new HttpClient(new Answer());
using var hooked = new HttpClient(new RecordingHandler(record => record.ToJson()) { InnerHandler = new Answer() });
for (var round = 0; round < 60; round++)
{
    Console.WriteLine(await Seconds(hooked) - await Seconds(plain));
}

async Task<double> Seconds(HttpClient client)
{
    var start = Environment.CpuUsage.TotalTime;
    for (var i = 0; i < calls; i++)
    {
        var content = new ByteArrayContent(body) { Headers = { ContentType = new("application/json") } };
        (await client.PostAsync("http://localhost/v1/messages", content)).Dispose();
    }
    return (Environment.CpuUsage.TotalTime - start).TotalSeconds;
}

internal sealed class Answer : HttpMessageHandler
{
    protected override Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken) =>
        Task.FromResult(new HttpResponseMessage
        {
            Content = new StringContent("""{"model":"m","usage":{"input_tokens":1}}""", null, "application/json"),
        });
}
