using System.Text.RegularExpressions;

namespace LlmFingerprint;

/// <summary>
/// Records the bytes that each JSON request really sends. Put it last among your handlers, so that
/// it sees each retry and every change to the body.
/// </summary>
/// <param name="sink">Gets a record when its response has ended, failed or been disposed of. Calls may overlap.</param>
public sealed class RecordingHandler(Action<CallRecord> sink) : DelegatingHandler
{
    // Gemini and Vertex, Bedrock, and Azure name the model in the path.
    private static readonly Regex ModelInPath = new(
        @"(?<=/models/)[^/]+(?=:\w+$)|(?<=/model/).+(?=/(converse|invoke)[a-z-]*$)|(?<=/deployments/)[^/]+(?=/)");

    protected override async Task<HttpResponseMessage> SendAsync(
        HttpRequestMessage request, CancellationToken cancellationToken)
    {
        var sent = await Describe(request, cancellationToken).ConfigureAwait(false);
        try
        {
            var response = await base.SendAsync(request, cancellationToken).ConfigureAwait(false);
            if (sent is null)
            {
                return response;
            }
            var body = await response.Content.ReadAsStreamAsync(cancellationToken).ConfigureAwait(false);
            return Follow(response, body, sent);
        }
        catch when (sent is not null)
        {
            Harmlessly(() => sink(sent));
            throw;
        }
    }

    protected override HttpResponseMessage Send(HttpRequestMessage request, CancellationToken cancellationToken)
    {
        // HttpContent has no synchronous way to buffer itself.
        var sent = Describe(request, cancellationToken).GetAwaiter().GetResult();
        try
        {
            var response = base.Send(request, cancellationToken);
            return sent is null ? response : Follow(response, response.Content.ReadAsStream(cancellationToken), sent);
        }
        catch when (sent is not null)
        {
            Harmlessly(() => sink(sent));
            throw;
        }
    }

    /// <summary>Null for what is no call to a model, such as a listing or an upload.</summary>
    private static async Task<CallRecord?> Describe(HttpRequestMessage request, CancellationToken cancellationToken)
    {
        if (request.Content is not { } content || MediaType(content) != "application/json")
        {
            return null;
        }
        // The content keeps this buffer and sends it, so it is serialised once. If that fails, so would sending.
        var body = await content.ReadAsByteArrayAsync(cancellationToken).ConfigureAwait(false);
        CallRecord? record = null;
        Harmlessly(() =>
        {
            string? Label(string name) =>
                request.Headers.TryGetValues($"samebytes-{name}", out var values) ? values.First() : null;

            var (fingerprint, refused) = FingerprintOrWhyNot(body);
            record = new(fingerprint, Label("template-version"), RequestedModel(body, request.RequestUri), null)
            {
                Refused = refused,
                Time = DateTime.UtcNow,
                // A query or user name may hold a key.
                Url = request.RequestUri?.GetComponents(
                    UriComponents.SchemeAndServer | UriComponents.Path, UriFormat.UriEscaped),
                Case = Label("case"),
                Session = Label("session"),
            };
        });
        return record;
    }

    private static string? RequestedModel(byte[] body, Uri? url)
    {
        var found = ModelInPath.Match(Uri.UnescapeDataString(url?.AbsolutePath ?? ""));
        return Reply.TextIn(body, "model") ?? (found.Success ? found.Value : null);
    }

    private static (string? Fingerprint, string? Refused) FingerprintOrWhyNot(byte[] body)
    {
        try
        {
            return (CanonicalJson.Fingerprint(body), null);
        }
        catch (RefusalException refusal)
        {
            return (null, refusal.Code);
        }
    }

    /// <summary>The same response, with each chunk shown to a <see cref="Reply"/> on its way to the reader.</summary>
    private HttpResponseMessage Follow(HttpResponseMessage response, Stream body, CallRecord sent)
    {
        var (original, status) = (response.Content, (int)response.StatusCode);
        var reply = new Reply();
        var framing = Framing.Of(MediaType(original), original.Headers.ContentEncoding.LastOrDefault(), reply.Read);
        response.Content = new StreamContent(new WatchedStream(
            body,
            original,
            chunk => Harmlessly(() => framing?.Feed(chunk.Span)),
            () =>
            {
                Harmlessly(() => framing?.End());
                Harmlessly(() => sink(sent with { ResponseModel = reply.Model, Status = status, Usage = reply.Usage }));
            }));
        foreach (var (name, values) in original.Headers.NonValidated)
        {
            response.Content.Headers.TryAddWithoutValidation(name, values);
        }
        return response;
    }

    private static string? MediaType(HttpContent content) => content.Headers.ContentType?.MediaType?.ToLowerInvariant();

    private static void Harmlessly(Action action)
    {
        try
        {
            action();
        }
        catch (Exception error)
        {
            // Its message may quote a prompt or a key, so only its type is told.
            Console.Error.WriteLine($"LlmFingerprint: recording failed: {error.GetType().Name}");
        }
    }
}
