package com.example.llmrecord;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.llmfingerprint.CanonicalJson;
import com.example.llmfingerprint.RefusalException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;
import tools.jackson.databind.node.ObjectNode;

/** An OkHttp application interceptor that records the bytes which an SDK really sends. */
public final class RecordingInterceptor implements Interceptor {
  private static final System.Logger LOG = System.getLogger(RecordingInterceptor.class.getName());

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
    if (body == null || body.isDuplex() || !Reply.JSON_TYPE.equals(name(body.contentType()))) {
      return chain.proceed(request); // no call to a model, such as a listing or an upload
    }
    // Written once and then sent as bytes, since a second writing might differ, or fail.
    byte[] bytes;
    try (var buffer = new Buffer()) {
      body.writeTo(buffer);
      bytes = buffer.readByteArray();
    }
    if (bytes.length == 0) {
      return chain.proceed(request);
    }
    var copy = RequestBody.create(bytes, body.contentType());
    var call = new Call(request, bytes);
    try {
      return call.follow(
          chain.proceed(request.newBuilder().method(request.method(), copy).build()));
    } catch (IOException | RuntimeException e) {
      call.finish();
      throw e;
    }
  }

  private static String name(MediaType type) {
    return type == null ? null : type.type() + "/" + type.subtype();
  }

  /** Synchronized, because a response may be closed while it is being read. */
  private final class Call {
    private final Instant time = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final Reply reply = new Reply();
    private final Request request;
    private final byte[] body;
    private Integer status;
    private boolean finished;

    Call(Request request, byte[] body) {
      this.request = request;
      this.body = body;
    }

    synchronized Response follow(Response response) {
      status = response.code();
      ResponseBody inner = response.body();
      MediaType type = inner.contentType();
      var source = Okio.buffer(new FollowedSource(inner.source(), this, name(type)));
      var followed = ResponseBody.create(source, type, inner.contentLength());
      return response.newBuilder().body(followed).build();
    }

    synchronized void feed(byte[] chunk, String mediaType) {
      reply.feed(chunk, mediaType);
    }

    synchronized void finish() {
      if (finished) {
        return;
      }
      finished = true;
      try {
        reply.readHeld();
        sink.accept(record().toString());
      } catch (RuntimeException e) { // Its message may quote a prompt, so only its class is told.
        LOG.log(Level.WARNING, "a call was not recorded: {0}", e.getClass().getName());
      }
    }

    private ObjectNode record() {
      ObjectNode record = Reply.JSON.createObjectNode().putNull("request_fp");
      record.put("template_version", request.header("samebytes-template-version"));
      record.put(
          "requested_model", Reply.parse(new String(body, UTF_8)).path("model").stringValue(null));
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
      if (status != null) {
        record.put("status", status);
      }
      return reply.usage.isEmpty() ? record : record.set("usage", reply.usage);
    }
  }

  /** Shows each chunk to the call on its way to the reader. */
  private static final class FollowedSource extends ForwardingSource {
    private final Call call;
    private final String mediaType;

    FollowedSource(Source inner, Call call, String mediaType) {
      super(inner);
      this.call = call;
      this.mediaType = mediaType;
    }

    @Override
    public long read(Buffer into, long limit) throws IOException {
      long count = -1;
      try (var chunk = new Buffer()) {
        count = super.read(into, limit);
        if (count > 0) {
          into.copyTo(chunk, into.size() - count, count);
          call.feed(chunk.readByteArray(), mediaType);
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
