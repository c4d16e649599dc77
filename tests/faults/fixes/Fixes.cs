// Each line out is a trial: see test_fixes.py.
using System.Security.Cryptography;
using System.Text;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Unicode;

var relaxed = new JsonSerializerOptions { Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping };
var deep = new string('[', 100) + new string(']', 100);

Trial("sorts-by-locale", Bytes("""{"a":1,"Z":2}"""), Sorting(StringComparer.InvariantCulture), Sorting(StringComparer.Ordinal));
Trial("escapes-non-ascii", Bytes("\"\u3042\""), Again());
Trial("escapes-html", Bytes("\"&\""), Again());
Trial("escapes-quotes-and-plus", Bytes("\"'\""), Again());
Trial("escapes-line-separators", Bytes("\"\u2028\""), Again(relaxed));
Trial("byte-order-mark", Bytes("1"), Writing(Encoding.UTF8), Writing(new UTF8Encoding(false)));
Trial("refuses-depth-past-64", Bytes(deep), Again(depth: 100), Again(new() { MaxDepth = 100 }, 100));
Trial("refuses-depth-past-64", Bytes(deep), Again(new() { MaxDepth = 100 }), Again(new() { MaxDepth = 100 }, 100));
Trial("invalid-utf8-replaced", [34, 255, 34], data => Bytes(Encoding.UTF8.GetString(data)), data => Utf8.IsValid(data) ? data : throw new JsonException());
Trial("hash-upper-case", Bytes("1"), Hashing(Encoding.UTF8, Convert.ToHexString), Hashing(Encoding.UTF8, Convert.ToHexStringLower));
Trial("hashes-utf-16", Bytes("1"), Hashing(Encoding.Unicode, Convert.ToHexStringLower), Hashing(Encoding.UTF8, Convert.ToHexStringLower));

static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text);

static Func<byte[], byte[]> Again(JsonSerializerOptions? options = null, int depth = 0) => data =>
    JsonSerializer.SerializeToUtf8Bytes(JsonNode.Parse(data, documentOptions: new() { MaxDepth = depth }), options);

static Func<byte[], byte[]> Sorting(StringComparer order) => data =>
    JsonSerializer.SerializeToUtf8Bytes(new SortedDictionary<string, int>(JsonSerializer.Deserialize<Dictionary<string, int>>(data)!, order));

static Func<byte[], byte[]> Hashing(Encoding encoding, Func<byte[], string> hex) => data =>
    Bytes("sha256:" + hex(SHA256.HashData(encoding.GetBytes(Encoding.UTF8.GetString(data)))));

static Func<byte[], byte[]> Writing(Encoding encoding) => data =>
{
    var stream = new MemoryStream();
    using (var writer = new StreamWriter(stream, encoding))
    {
        writer.Write(Encoding.UTF8.GetString(data));
    }
    return stream.ToArray();
};

static void Trial(string fault, byte[] data, params Func<byte[], byte[]>[] ways)
{
    var answers = ways.Select(way =>
    {
        try
        {
            return Convert.ToHexString(way(data));
        }
        catch (Exception error) when (error is JsonException or InvalidOperationException)
        {
            return "refused";
        }
    });
    Console.WriteLine(string.Join(' ', [fault, Convert.ToHexString(data), .. answers]));
}
