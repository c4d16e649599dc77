using System.IO.Compression;
using System.Net;
using System.Net.Sockets;
using System.Text;
using LlmFingerprint;

namespace Tests;

/// <summary>The handler, against a server on loopback whose every byte the test writes.</summary>
internal sealed class HandlerTests : IDisposable
{
    private const string Body = """{"temperature": 1.0, "model": "asked"}""";
    private const string Answer = """{"model":"served","usage":{"input_tokens":3}}""";
    private const string Start = """data: {"message":{"model":"first","usage":{"in":3,"out":1}}}""" + "\r\n\r\n";

    private readonly TcpListener listener = new(IPAddress.Loopback, 0);
    private readonly List<CallRecord> records = [];
    private readonly HttpClient client;
    private bool sinkFails;
    private string received = "";

    private HandlerTests()
    {
        listener.Start();
        client = new(new RecordingHandler(Keep) { InnerHandler = new SocketsHttpHandler { UseProxy = false } });
    }

    private string Url => $"http://{listener.LocalEndpoint}/v1/messages";

    public static IEnumerable<Test> All() =>
    [
        With("records a call", test => test.RecordsACall(synchronously: false)),
        With("records a synchronous call", test => test.RecordsACall(synchronously: true)),
        With("passes a stream on as it comes", test => test.PassesAStreamOn()),
        With("reads events by the standard, with LF", test => test.ReadsEventsByTheStandard("\n")),
        With("reads events by the standard, with CR", test => test.ReadsEventsByTheStandard("\r")),
        With("reads events by the standard, with CRLF", test => test.ReadsEventsByTheStandard("\r\n")),
        With("reads a response that the caller unzips", test => test.ReadsAZippedResponse()),
        With("reads Gemini", test => test.ReadsGemini()),
        With("reads Bedrock", test => test.ReadsBedrock()),
        With("records a stream that is given up", test => test.RecordsAStreamGivenUp()),
        With("records a stream that breaks", test => test.RecordsAStreamThatBreaks()),
        With("records a call with no response", test => test.RecordsACallWithNoResponse()),
        With("leaves a trace of a body with no fingerprint", test => test.LeavesATrace()),
        With("outlives a failing sink", test => test.OutlivesAFailingSink()),
        With("leaves an upload alone", test => test.LeavesAnUploadAlone()),
    ];

    public void Dispose()
    {
        client.Dispose();
        listener.Dispose();
    }

    private async Task RecordsACall(bool synchronously)
    {
        Test.Equal(Answer, await Call(Body, synchronously: synchronously));
        var fingerprint = CanonicalJson.Fingerprint("""{"model":"asked","temperature":1}"""u8.ToArray());
        Test.Equal(
            $$"""{"request_fp":"{{fingerprint}}","template_version":"t@1","requested_model":"asked","""
                + $$$""" "response_model":"served","url":"{{{Url}}}","status":200,"usage":{"input_tokens":3}}""".Trim(),
            (records.Single() with { Time = null }).ToJson());
    }

    private async Task PassesAStreamOn()
    {
        var (server, reader) = await OpenStream();
        Test.Equal(0, records.Count);
        const string rest = """
            data: {"content_block":{"type":"fallback","to":{"model":"second"}}}

            data: {"usage":{"in":null,"out":9}}
            """;
        await Write(server, Chunk(rest[..50]) + Chunk(rest[50..]) + Chunk(""));
        Test.Equal("\r\n" + rest, await reader.ReadToEndAsync());
        reader.Dispose();
        Test.Equal("second", records.Single().ResponseModel);
        Test.Equal("""{"in":3,"out":9}""", records.Single().Usage?.ToJsonString());
    }

    private async Task ReadsEventsByTheStandard(string end)
    {
        const string events = "\ufeffdata: {\"model\":\n: a comment\ndata: \"m\", \"text\": \"\\ud83e\"}\n\n"
            + "data:{\"usage\": {\"in\": 3}}\n\n";
        var record = await RecordOf("text/event-stream", Encoding.UTF8.GetBytes(events.Replace("\n", end)));
        Test.Equal(("m", """{"in":3}"""), (record.ResponseModel, record.Usage?.ToJsonString()));
    }

    private async Task ReadsAZippedResponse()
    {
        using var zipped = new MemoryStream();
        using (var zipper = new GZipStream(zipped, CompressionMode.Compress))
        {
            await Write(zipper, Answer);
        }
        var record = await RecordOf("application/json\r\nContent-Encoding: gzip", zipped.ToArray());
        Test.Equal(("served", """{"input_tokens":3}"""), (record.ResponseModel, record.Usage?.ToJsonString()));
    }

    private async Task ReadsGemini()
    {
        var reply = """[{"modelVersion": "g-001"}, {"usageMetadata": {"in": 3}}]"""u8.ToArray();
        var record = await RecordOf("application/json", reply, "/models/g:streamGenerateContent");
        Test.Equal(("g", "g-001"), (record.RequestedModel, record.ResponseModel));
        Test.Equal("""{"in":3}""", record.Usage?.ToJsonString());
    }

    private async Task ReadsBedrock()
    {
        static byte[] Frame(string text) =>
            [0, 0, 0, (byte)(text.Length + 23), 0, 0, 0, 7, .. Encoding.UTF8.GetBytes($"sum.headers{text}sum.")];

        var wrapped = Convert.ToBase64String("""{"message": {"model": "c"}}"""u8);
        byte[] reply = [.. Frame($$"""{"bytes": "{{wrapped}}"}"""), .. Frame("""{"usage": {"in": 3}}""")];
        var record = await RecordOf("application/vnd.amazon.eventstream", reply, "/model/arn%3Aa%2Fc:0/converse-stream");
        Test.Equal(("arn:a/c:0", "c"), (record.RequestedModel, record.ResponseModel));
        Test.Equal("""{"in":3}""", record.Usage?.ToJsonString());
    }

    private async Task RecordsAStreamGivenUp()
    {
        var (_, reader) = await OpenStream();
        reader.Dispose();
        Test.Equal("first", records.Single().ResponseModel);
    }

    private async Task RecordsAStreamThatBreaks()
    {
        var (server, reader) = await OpenStream();
        server.Dispose();
        Test.Throws<IOException>(() => reader.ReadToEnd());
        Test.Equal("first", records.Single().ResponseModel);
    }

    private async Task RecordsACallWithNoResponse()
    {
        var sending = client.SendAsync(Request(Body));
        (await Accept()).Dispose();
        listener.Stop();
        Test.Throws<HttpRequestException>(() => sending.GetAwaiter().GetResult());
        Test.Equal(("asked", null), (records.Single().RequestedModel, records.Single().Status));
    }

    private async Task LeavesATrace()
    {
        Test.Equal(Answer, await Call("""{"model":"asked","input":"secret \ud83d"}"""));
        var record = records.Single();
        Test.Equal((null, "asked"), (record.RequestFp, record.RequestedModel));
        Test.Equal("lone-surrogate", record.Refused);
    }

    private async Task OutlivesAFailingSink()
    {
        sinkFails = true;
        Test.Equal(Answer, await Call(Body));
        Test.Equal(1, records.Count);
    }

    private async Task LeavesAnUploadAlone()
    {
        Test.Equal(Answer, await Call("sound", "audio/wav"));
        Test.Equal(0, records.Count);
    }

    private static Test With(string name, Func<HandlerTests, Task> run) => new($"the handler {name}", async () =>
    {
        using var test = new HandlerTests();
        await run(test);
    });

    private void Keep(CallRecord record)
    {
        records.Add(record);
        if (sinkFails)
        {
            throw new IOException("the disk is full");
        }
    }

    private HttpRequestMessage Request(string body, string type = "application/json") =>
        new(HttpMethod.Post, $"{Url}?key=secret")
        {
            Headers = { { "samebytes-template-version", "t@1" } },
            Content = new StringContent(body, Encoding.UTF8, type),
        };

    private async Task<string> Call(string body, string type = "application/json", bool synchronously = false)
    {
        var request = Request(body, type);
        var sending = synchronously ? Task.Run(() => client.Send(request)) : client.SendAsync(request);
        using var server = await Accept();
        await Write(server, Head("application/json") + Chunk(Answer) + Chunk(""));
        using var response = await sending;
        Test.Equal((body, "application/json"), (received, response.Content.Headers.ContentType?.MediaType));
        return await response.Content.ReadAsStringAsync();
    }

    private async Task<CallRecord> RecordOf(string type, byte[] reply, string path = "")
    {
        var request = Request("{}");
        request.RequestUri = new(Url + path);
        var sending = client.SendAsync(request);
        using var server = await Accept();
        await Write(server, $"HTTP/1.1 200 OK\r\nContent-Type: {type}\r\nContent-Length: {reply.Length}\r\n\r\n");
        await server.WriteAsync(reply);
        (await sending).Dispose();
        return records.Single();
    }

    /// <summary>Reads the first event while the server holds back the rest.</summary>
    private async Task<(Stream Server, StreamReader Reader)> OpenStream()
    {
        var sending = client.SendAsync(Request(Body), HttpCompletionOption.ResponseHeadersRead);
        var server = await Accept();
        await Write(server, Head("text/event-stream") + Chunk(Start));
        var body = await (await sending).Content.ReadAsStreamAsync();
        Test.Equal(0, await body.ReadAsync(Memory<byte>.Empty));
        var reader = new StreamReader(body);
        Test.Equal(Start.TrimEnd(), await reader.ReadLineAsync());
        return (server, reader);
    }

    private async Task<Stream> Accept()
    {
        var server = new NetworkStream(await listener.AcceptSocketAsync(), ownsSocket: true);
        using var reader = new StreamReader(server, leaveOpen: true);
        char[] body = [];
        while (await reader.ReadLineAsync() is { Length: > 0 } line)
        {
            if (line.Split(": ") is ["Content-Length", var length])
            {
                body = new char[int.Parse(length, null)];
            }
        }
        await reader.ReadBlockAsync(body);
        received = new(body);
        return server;
    }

    private static string Head(string type) =>
        $"HTTP/1.1 200 OK\r\nContent-Type: {type}\r\nTransfer-Encoding: chunked\r\n\r\n";

    private static string Chunk(string text) => $"{text.Length:x}\r\n{text}\r\n";

    private static ValueTask Write(Stream server, string text) => server.WriteAsync(Encoding.UTF8.GetBytes(text));
}
