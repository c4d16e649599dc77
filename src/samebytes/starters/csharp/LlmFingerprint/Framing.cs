using System.Buffers;
using System.Buffers.Binary;
using System.IO.Compression;

namespace LlmFingerprint;

/// <summary>Cuts a response into JSON texts, and holds only the one that is unfinished.</summary>
internal abstract class Framing
{
    /// <summary>Null for a response that holds no JSON.</summary>
    public static Framing? Of(string? mediaType, string? contentEncoding, Action<ReadOnlyMemory<byte>> found)
    {
        Framing? framing = mediaType switch
        {
            "application/json" => new Whole(text => found(WithoutByteOrderMark(text))),
            "text/event-stream" => new ServerSentEvents(found),
            "application/vnd.amazon.eventstream" => new AwsEventStream(found),
            _ => null,
        };
        // Without AutomaticDecompression, a caller that asks for gzip unzips it for itself.
        return framing is not null && contentEncoding == "gzip" ? new Whole(framing.FeedZipped) : framing;
    }

    public abstract void Feed(ReadOnlySpan<byte> chunk);

    public abstract void End();

    private static ReadOnlyMemory<byte> WithoutByteOrderMark(ReadOnlyMemory<byte> text) =>
        text.Span.StartsWith("\ufeff"u8) ? text["\ufeff"u8.Length..] : text;

    private void FeedZipped(ReadOnlyMemory<byte> zipped)
    {
        using var unzipped = new GZipStream(new MemoryStream(zipped.ToArray()), CompressionMode.Decompress);
        var chunk = new byte[8192];
        while (unzipped.Read(chunk) is var length and > 0)
        {
            Feed(chunk.AsSpan(0, length));
        }
        End();
    }

    private sealed class Whole(Action<ReadOnlyMemory<byte>> found) : Framing
    {
        private readonly ArrayBufferWriter<byte> held = new();

        public override void Feed(ReadOnlySpan<byte> chunk) => held.Write(chunk);

        public override void End() => found(held.WrittenMemory);
    }

    /// <summary>Bedrock's frames: the length, the headers' length, a checksum, headers, JSON, a checksum.</summary>
    private sealed class AwsEventStream(Action<ReadOnlyMemory<byte>> found) : Framing
    {
        private readonly ArrayBufferWriter<byte> frame = new();

        public override void Feed(ReadOnlySpan<byte> chunk)
        {
            foreach (var next in chunk)
            {
                frame.Write([next]);
                if (frame.WrittenCount >= 16 && frame.WrittenCount == NumberAt(0))
                {
                    var text = frame.WrittenMemory[(12 + NumberAt(4))..^4];
                    // InvokeModel wraps the model's own events.
                    found(Reply.TextIn(text, "bytes") is { } wrapped ? Convert.FromBase64String(wrapped) : text);
                    frame.ResetWrittenCount();
                }
            }
        }

        public override void End() { }

        private int NumberAt(int offset) => BinaryPrimitives.ReadInt32BigEndian(frame.WrittenSpan[offset..]);
    }

    /// <summary>By the rules of WHATWG's HTML standard, but that an unfinished last event counts too.</summary>
    private sealed class ServerSentEvents(Action<ReadOnlyMemory<byte>> found) : Framing
    {
        private readonly ArrayBufferWriter<byte> line = new(), data = new();
        private bool afterCr;

        public override void Feed(ReadOnlySpan<byte> chunk)
        {
            foreach (var next in chunk)
            {
                if (next != '\r' && next != '\n')
                {
                    line.Write([next]);
                }
                else if (next == '\r' || !afterCr)
                {
                    EndLine();
                }
                afterCr = next == '\r';
            }
        }

        public override void End()
        {
            EndLine();
            EndLine();
        }

        private void EndLine()
        {
            var text = WithoutByteOrderMark(line.WrittenMemory).Span;
            if (text.StartsWith("data:"u8))
            {
                data.Write(text["data:".Length..]);
                data.Write("\n"u8);
            }
            else if (text.IsEmpty)
            {
                found(data.WrittenMemory);
                data.ResetWrittenCount();
            }
            line.ResetWrittenCount();
        }
    }
}
