import com.example.llmrecord.RecordingInterceptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import okhttp3.*;

/** See ../hooks.py. */
public final class Calls {
  private static final MediaType JSON = MediaType.get("application/json");

  public static void main(String[] args) throws IOException {
    int calls = Integer.parseInt(args[0]);
    var body = RequestBody.create(Files.readAllBytes(Path.of(args[1])), JSON);
    var request = new Request.Builder().url("http://localhost/v1/messages").post(body).build();
    var plain = new OkHttpClient.Builder().addInterceptor(Calls::answer).build();
    var hooked =
        new OkHttpClient.Builder()
            .addInterceptor(new RecordingInterceptor(line -> {}))
            .addInterceptor(Calls::answer)
            .build();
    for (int round = 0; round < 60; round++) {
      System.out.println(seconds(hooked, request, calls) - seconds(plain, request, calls));
    }
  }

  private static Response answer(Interceptor.Chain chain) {
    return new Response.Builder()
        .request(chain.request())
        .protocol(Protocol.HTTP_1_1)
        .code(200)
        .message("OK")
        .header("Content-Type", "application/json")
        .body(ResponseBody.create("{\"model\":\"m\",\"usage\":{\"input_tokens\":1}}", JSON))
        .build();
  }

  private static double seconds(OkHttpClient client, Request request, int calls) throws IOException {
    long start = cpuNanos();
    for (int i = 0; i < calls; i++) {
      client.newCall(request).execute().body().bytes();
    }
    return (cpuNanos() - start) / 1e9;
  }

  private static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }
}
