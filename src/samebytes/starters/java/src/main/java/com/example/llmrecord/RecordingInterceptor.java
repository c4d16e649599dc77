package com.example.llmrecord;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.llmfingerprint.CanonicalJson;
import com.example.llmfingerprint.RefusalException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSink;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;
import tools.jackson.databind.node.ObjectNode;

/**
 * An OkHttp interceptor that records the bytes which an SDK really sends. Where the client is
 * yours, add it with {@code addNetworkInterceptor}: only there does it see a send that OkHttp
 * repeats because the connection broke.
 */
public final class RecordingInterceptor implements Interceptor {
  private static final System.Logger LOG = System.getLogger(RecordingInterceptor.class.getName());

  // Gemini and Vertex, Bedrock, and Azure name the model in the path.
  private static final Pattern MODEL_IN_PATH =
      Pattern.compile(
          "(?<=/models/)[^/]+(?=:\\w+$)"
              + "|(?<=/model/).+(?=/(converse|invoke)[a-z-]*$)"
              + "|(?<=/deployments/)[^/]+(?=/)");

  private final Consumer<String> sink;

  /**
   * Hands {@code sink} one line of JSON for each JSON request, when its response ends, is closed or
   * fails. The line holds no prompt text. The sink may be called from several threads at once. If
   * it throws, that is a warning, and the call goes on.
   */
  public RecordingInterceptor(Consumer<String> sink) {
    this.sink = sink;
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    Request request = chain.request();
    RequestBody body = request.body();
    if (body == null || body.isDuplex() || !isJson(request, body)) {
      return chain.proceed(request); // no call to a model, such as a listing or an upload
    }
    var copy = new CopiedBody(body);
    Instant time = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    Response response;
    try {
      response = chain.proceed(request.newBuilder().method(request.method(), copy).build());
    } catch (IOException | RuntimeException e) {
      new Call(request, copy.bytes, time, null).finish();
      throw e;
    }
    recordEarlierSends(response.priorResponse(), copy.bytes, time);
    var call = new Call(response.request(), copy.bytes, time, response);
    ResponseBody inner = response.body();
    var source = Okio.buffer(new FollowedSource(inner.source(), call));
    var followed = ResponseBody.create(source, inner.contentType(), inner.contentLength());
    return response.newBuilder().body(followed).build();
  }

  /** OkHttp sends a request again by itself, as after a 307 or a 408. */
  private void recordEarlierSends(Response prior, byte[] body, Instant time) {
    if (prior != null) {
      recordEarlierSends(prior.priorResponse(), body, time);
      new Call(prior.request(), body, time, prior).finish();
    }
  }

  private static boolean isJson(Request request, RequestBody body) {
    String type = Objects.toString(body.contentType(), request.header("Content-Type"));
    return Framing.JSON_TYPE.equals(mediaType(type));
  }

  private static String mediaType(String contentType) {
    MediaType type = contentType == null ? null : MediaType.parse(contentType);
    return type == null ? "" : type.type() + "/" + type.subtype();
  }

  /**
   * Whatever is thrown, since a sink in Kotlin throws checked exceptions without declaring them.
   */
  @SuppressWarnings("PMD.AvoidCatchingThrowable")
  private static void harmlessly(Step step) {
    try {
      step.run();
    } catch (Throwable e) { // Its message may quote a prompt, so only its class is told.
      LOG.log(Level.WARNING, "recording failed: {0}", e.getClass().getName());
    }
  }

  @FunctionalInterface
  private interface Step {
    void run() throws IOException;
  }

  /** Written once and then sent as bytes, since a second writing might differ, or fail. */
  private static final class CopiedBody extends RequestBody {
    private final RequestBody original;
    private final byte[] bytes;

    CopiedBody(RequestBody original) throws IOException {
      this.original = original;
      try (var buffer = new Buffer()) {
        original.writeTo(buffer);
        bytes = buffer.readByteArray();
      }
    }

    @Override
    public MediaType contentType() {
      return original.contentType();
    }

    @Override
    public long contentLength() throws IOException {
      return original.contentLength();
    }

    @Override
    public boolean isOneShot() {
      return original.isOneShot(); // which forbids OkHttp to send it again
    }

    @Override
    public void writeTo(BufferedSink out) throws IOException {
      out.write(bytes);
    }
  }

  /** Synchronized, because a response may be closed while it is being read. */
  private final class Call {
    private final Reply reply = new Reply();
    private final Request request;
    private final byte[] body;
    private final Instant time;
    private final Response response; // null if none came
    private final OutputStream framing;
    private boolean finished;

    Call(Request request, byte[] body, Instant time, Response response) {
      this.request = request;
      this.body = body;
      this.time = time;
      this.response = response;
      Headers headers = response == null ? Headers.of() : response.headers();
      String type = mediaType(headers.get("Content-Type"));
      framing = Framing.of(type, headers.get("Content-Encoding"), reply::read);
    }

    synchronized void feed(Buffer chunk) {
      harmlessly(() -> chunk.writeTo(framing));
    }

    synchronized void finish() {
      // A redirect can turn the request into one with no body.
      if (!finished && request.body() != null && body.length > 0) {
        finished = true;
        harmlessly(framing::close);
        harmlessly(() -> sink.accept(record().toString()));
      }
    }

    private String requestedModel() {
      String named = Reply.parse(new String(body, UTF_8)).path("model").stringValue(null);
      Matcher found = MODEL_IN_PATH.matcher(request.url().uri().getPath());
      return named == null && found.find() ? found.group() : named;
    }

    private ObjectNode record() {
      ObjectNode record = Reply.JSON.createObjectNode().putNull("request_fp");
      record.put("template_version", request.header("samebytes-template-version"));
      record.put("requested_model", requestedModel());
      record.put("response_model", reply.model);
      try {
        record.put("request_fp", CanonicalJson.fingerprint(body));
      } catch (RefusalException e) {
        record.put("refused", e.getCode());
      }
      // The rest of a URL may hold a key.
      HttpUrl.Builder url = request.url().newBuilder().username("").password("");
      record.put("time", time.toString()).put("url", url.query(null).fragment(null).toString());
      for (String label : List.of("case", "session")) {
        String value = request.header("samebytes-" + label);
        if (value != null) {
          record.put(label, value);
        }
      }
      String retries = request.header("x-stainless-retry-count");
      if (retries != null && retries.matches("\\d{1,9}")) {
        record.put("attempt", Integer.parseInt(retries) + 1);
      }
      if (response != null) {
        record.put("status", response.code());
      }
      return reply.usage.isEmpty() ? record : record.set("usage", reply.usage);
    }
  }

  /** Shows each chunk to the call on its way to the reader. */
  private static final class FollowedSource extends ForwardingSource {
    private final Call call;

    FollowedSource(Source inner, Call call) {
      super(inner);
      this.call = call;
    }

    @Override
    public long read(Buffer into, long limit) throws IOException {
      long count = -1;
      try (var chunk = new Buffer()) {
        count = super.read(into, limit);
        if (count > 0) {
          into.copyTo(chunk, into.size() - count, count);
          call.feed(chunk);
        }
        return count;
      } finally {
        if (count < 0) { // the end, or a failure
          call.finish();
        }
      }
    }

    @Override
    public void close() throws IOException {
      try {
        super.close();
      } finally {
        call.finish();
      }
    }
  }
}
