namespace LlmFingerprint;

/// <summary>The input is invalid. The message never quotes it, so it is safe to log.</summary>
public sealed class RefusalException(string code, string message) : Exception(message)
{
    /// <summary>The spec's name for the reason, such as "lone-surrogate".</summary>
    public string Code { get; } = code;
}
