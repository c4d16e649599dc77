// A runner with no test framework, so that the project needs no package. Run it from the project's folder.

using Tests;

Test[] tests = [.. VectorTests.All(), .. EdgeTests.All(), .. HandlerTests.All()];
var failed = 0;
foreach (var test in tests)
{
    try
    {
        await test.Run().WaitAsync(TimeSpan.FromMinutes(1));
    }
    catch (Exception error)
    {
        failed++;
        Console.WriteLine($"FAIL {test.Name}: {error.GetType().Name}: {error.Message}");
    }
}
Console.WriteLine($"{tests.Length - failed} of {tests.Length} tests pass.");
return failed == 0 ? 0 : 1;
