namespace Tests;

/// <summary>A test fails by throwing.</summary>
internal sealed record Test(string Name, Func<Task> Run)
{
    public static Test Of(string name, Action run) => new(name, () => Task.Run(run));

    public static void Equal<T>(T expected, T actual)
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new InvalidOperationException($"expected {expected}, got {actual}");
        }
    }

    public static T Throws<T>(Action action, string otherwise = "nothing was thrown") where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException(otherwise);
    }
}
