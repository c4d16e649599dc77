namespace LlmFingerprint;

/// <summary>Shows each chunk that is read, and says once that reading has ended, failed or been given up.</summary>
internal sealed class WatchedStream(Stream inner, IDisposable owner, Action<ReadOnlyMemory<byte>> seen, Action ended)
    : Stream
{
    // One thread may dispose of a stream while another reads it.
    private readonly Lock gate = new();
    private bool over;

    public override bool CanRead => inner.CanRead;
    public override bool CanSeek => false;
    public override bool CanWrite => false;
    public override long Length => throw new NotSupportedException();

    public override long Position
    {
        get => throw new NotSupportedException();
        set => throw new NotSupportedException();
    }

    public override int Read(byte[] buffer, int offset, int count)
    {
        try
        {
            return Show(buffer.AsMemory(offset, count), inner.Read(buffer, offset, count));
        }
        catch
        {
            End();
            throw;
        }
    }

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        try
        {
            return Show(buffer, await inner.ReadAsync(buffer, cancellationToken).ConfigureAwait(false));
        }
        catch
        {
            End();
            throw;
        }
    }

    public override Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken) =>
        ReadAsync(buffer.AsMemory(offset, count), cancellationToken).AsTask();

    public override void Flush() { }
    public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();
    public override void SetLength(long value) => throw new NotSupportedException();
    public override void Write(byte[] buffer, int offset, int count) => throw new NotSupportedException();

    protected override void Dispose(bool disposing)
    {
        End();
        inner.Dispose();
        owner.Dispose();
        base.Dispose(disposing);
    }

    private int Show(Memory<byte> buffer, int length)
    {
        if (length == 0 && !buffer.IsEmpty) // a read into an empty buffer only waits for data
        {
            End();
        }
        lock (gate)
        {
            if (!over)
            {
                seen(buffer[..length]);
            }
        }
        return length;
    }

    private void End()
    {
        lock (gate)
        {
            if (!over)
            {
                over = true;
                ended();
            }
        }
    }
}
