package com.example.llmrecord;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.example.llmfingerprint.CanonicalJson;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import okio.BufferedSink;
import okio.ByteString;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Real calls to a server on loopback. */
class RecordingInterceptorTest {
  private static final String BODY = json("{'model': 'asked', 'top_p': 1.0, 'input': 'secret é'}");
  private static final String REPLY = json("{'model': 'answered', 'usage': {'input_tokens': 3}}");
  private static final String FIRST =
      json("data: {'message': {'model': 'first', 'usage': {'in': 3}}}\n\n");
  private static final MediaType JSON = MediaType.get("application/json; charset=utf-8");

  private final List<String> bodies = new CopyOnWriteArrayList<>();
  private final List<String> records = new CopyOnWriteArrayList<>();
  private final CompletableFuture<HttpExchange> stream = new CompletableFuture<>();
  private Consumer<String> sink = records::add;
  private boolean oneShot;
  private boolean onNetwork;
  private HttpServer server;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    route("/plain", exchange -> respond(exchange, "application/json", REPLY).close());
    route("/stream", exchange -> stream.complete(respond(exchange, "text/event-stream", FIRST)));
    route("/dead", HttpExchange::close);
    route("/late", this::timeOutOnce);
    route("/zipped", RecordingInterceptorTest::respondZipped);
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aCallHasOneRecordOfWhatWasSent() throws IOException {
    var request =
        post("plain", BODY)
            .header("samebytes-template-version", "support@12")
            .header("samebytes-case", "refund")
            .header("samebytes-session", "s1")
            .header("x-stainless-retry-count", "1");
    assertEquals(REPLY, send(request).body().string());
    assertEquals(List.of(BODY), bodies);
    var record = (ObjectNode) onlyRecord();
    assertFalse(Instant.parse(record.remove("time").stringValue()).isAfter(Instant.now()));
    String expected =
        """
        {"request_fp": "%s", "template_version": "support@12", "requested_model": "asked",
         "response_model": "answered", "url": "%s", "case": "refund", "session": "s1",
         "attempt": 2, "status": 200, "usage": {"input_tokens": 3}}""";
    String fingerprint = CanonicalJson.fingerprint(BODY.getBytes(StandardCharsets.UTF_8));
    assertEquals(Reply.JSON.readTree(expected.formatted(fingerprint, url("plain"))), record);
  }

  @Test
  void aStreamIsPassedOnAsItComes() throws IOException {
    String rest =
        "event: x\r\ndata:{'content_block':{'type':'fallback','to':{'model':'é'}}}\r\n\r\n"
            + "data: {'usage': {'in': null, 'out': 5}}\n\ndata: [DONE]\n\n";
    try (var source = openStream().body().source()) {
      try (var upstream = stream.join().getResponseBody()) {
        for (byte each : json(rest).getBytes(StandardCharsets.UTF_8)) {
          upstream.write(each);
          upstream.flush();
          assertEquals(each, source.readByte());
        }
        assertEquals(List.of(), records);
      }
      assertTrue(source.exhausted());
      assertEquals("é", onlyRecord().get("response_model").stringValue());
    }
    assertEquals(json("{'in':3,'out':5}"), onlyRecord().get("usage").toString());
  }

  @Test
  void aStreamThatIsClosedEarlyIsRecorded() throws IOException {
    openStream().close();
    assertEquals("first", onlyRecord().get("response_model").stringValue());
  }

  @Test
  void aStreamThatIsCutOffFailsAsItWouldAndIsRecorded() throws IOException {
    try (Response response = openStream()) {
      server.stop(0);
      assertThrows(IOException.class, response.body().source()::readByte);
      assertEquals("first", onlyRecord().get("response_model").stringValue());
    }
  }

  @Test
  void aCallWithNoResponseIsRecorded() {
    assertThrows(IOException.class, () -> send(post("dead", BODY)));
    assertFalse(onlyRecord().has("status"));
  }

  @Test
  void aPromptCutInsideAnEmojiIsSentAndLeavesATrace() throws IOException {
    String cut = json("{'model': 'm', 'input': 'secret\\ud83e'}");
    assertEquals(REPLY, send(post("plain", cut)).body().string());
    assertEquals(List.of(cut), bodies);
    assertTrue(onlyRecord().get("request_fp").isNull());
    assertEquals("lone-surrogate", onlyRecord().get("refused").stringValue());
    assertEquals("m", onlyRecord().get("requested_model").stringValue());
  }

  @ParameterizedTest
  @ValueSource(
      classes = {IllegalStateException.class, IOException.class, NoClassDefFoundError.class})
  void aSinkThatThrowsDoesNotFailTheCall(Class<? extends Throwable> kind) throws Exception {
    Throwable failure = kind.getConstructor().newInstance();
    sink = line -> throwUndeclared(failure);
    assertEquals(REPLY, send(post("plain", BODY)).body().string());
  }

  @Test
  void aOneShotBodyIsSentOnce() throws IOException {
    oneShot = true;
    try (Response response = send(post("late", BODY))) {
      assertEquals(408, response.code());
    }
    assertEquals(List.of(BODY), bodies);
    assertEquals(408, onlyRecord().get("status").intValue());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachOfOkHttpsOwnSendsIsRecorded(boolean network) throws IOException {
    onNetwork = network;
    assertEquals(
        REPLY, send(post("late", BODY).post(RequestBody.create(BODY, JSON))).body().string());
    assertEquals(List.of(BODY, BODY), bodies);
    var statuses = records.stream().map(line -> Reply.parse(line).get("status").intValue());
    assertEquals(List.of(408, 200), statuses.toList());
  }

  @Test
  void aBodyThatIsTypedOnlyByItsHeaderIsRecorded() throws IOException {
    var untyped = RequestBody.create(BODY.getBytes(StandardCharsets.UTF_8));
    send(post("plain", BODY).post(untyped).header("Content-Type", "application/json")).close();
    assertEquals("asked", onlyRecord().get("requested_model").stringValue());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aZippedResponseIsRead(boolean network) throws IOException {
    onNetwork = network;
    send(post("zipped", BODY).header("Accept-Encoding", "gzip")).body().bytes();
    assertEquals("answered", onlyRecord().get("response_model").stringValue());
    assertEquals(3, onlyRecord().at("/usage/input_tokens").intValue());
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r", "\r\n"})
  void eventsAreReadByTheStandard(String end) throws IOException {
    String events =
        json("\ufeffdata: {'model':\n: a comment\ndata: 'm', 'text': '\\ud83e'}\n\n")
            + json("data:{'usage': {'in': 3}}\n\n");
    route(
        "/events",
        exchange -> respond(exchange, "text/event-stream", events.replace("\n", end)).close());
    send(post("events", BODY)).body().bytes();
    assertEquals("m", onlyRecord().get("response_model").stringValue());
    assertEquals(3, onlyRecord().at("/usage/in").intValue());
  }

  @Test
  void geminiIsRead() throws IOException {
    String reply = json("[{'modelVersion': 'g-001'}, {'usageMetadata': {'in': 3}}]");
    route("/models", exchange -> respond(exchange, "application/json", reply).close());
    send(post("models/g:streamGenerateContent", "{}")).body().bytes();
    assertEquals("g g-001 3", modelsAndTokens());
  }

  @Test
  void bedrockIsRead() throws IOException {
    String wrapped = ByteString.encodeUtf8(json("{'message': {'model': 'c'}}")).base64();
    var frames = new Buffer();
    for (String event : List.of("{'bytes': '" + wrapped + "'}", "{'usage': {'in': 3}}")) {
      frames.writeInt(event.length() + 23).writeInt(7).writeInt(0);
      frames.writeUtf8("headers" + json(event)).writeInt(0);
    }
    String reply = frames.readUtf8(); // Every byte is below 128.
    route(
        "/model",
        exchange -> respond(exchange, "application/vnd.amazon.eventstream", reply).close());
    send(post("model/arn%3Aprofile%2Fc:0/converse-stream", "{}")).body().bytes();
    assertEquals("arn:profile/c:0 c 3", modelsAndTokens());
  }

  @Test
  void listingsAndUploadsAreLeftAlone() throws IOException {
    send(post("plain", BODY).get()).close();
    send(post("plain", BODY).post(RequestBody.create(BODY, MediaType.get("text/plain")))).close();
    assertEquals(List.of("", BODY), bodies);
    assertEquals(List.of(), records);
  }

  private void route(String path, HttpHandler handler) {
    server.createContext(
        path,
        exchange -> {
          bodies.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
          handler.handle(exchange);
        });
  }

  private void timeOutOnce(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (bodies.size() == 1) {
        exchange.sendResponseHeaders(408, -1);
      } else {
        respond(exchange, "application/json", REPLY);
      }
    }
  }

  private static void respondZipped(HttpExchange exchange) throws IOException {
    exchange.getResponseHeaders().set("Content-Encoding", "gzip");
    try (var out =
        new GZIPOutputStream(respond(exchange, "application/json", "").getResponseBody())) {
      out.write(REPLY.getBytes(StandardCharsets.UTF_8));
    }
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void throwUndeclared(Throwable failure) throws T {
    throw (T) failure;
  }

  private static HttpExchange respond(HttpExchange exchange, String type, String text)
      throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(text.getBytes(StandardCharsets.UTF_8));
    exchange.getResponseBody().flush();
    return exchange;
  }

  private HttpUrl.Builder url(String path) {
    InetSocketAddress address = server.getAddress();
    var host = new HttpUrl.Builder().scheme("http").host(address.getAddress().getHostAddress());
    return host.port(address.getPort()).addEncodedPathSegments(path);
  }

  /** Its body can be written only once. */
  private Request.Builder post(String path, String text) {
    var unwritten = new Buffer().writeUtf8(text);
    var body =
        new RequestBody() {
          @Override
          public MediaType contentType() {
            return JSON;
          }

          @Override
          public boolean isOneShot() {
            return oneShot;
          }

          @Override
          public void writeTo(BufferedSink out) throws IOException {
            out.writeAll(unwritten);
          }
        };
    HttpUrl url = url(path).username("user").password("secret").query("key=secret").build();
    return new Request.Builder().url(url).post(body);
  }

  private Response send(Request.Builder request) throws IOException {
    var client = new OkHttpClient.Builder().readTimeout(Duration.ofMinutes(1));
    (onNetwork ? client.networkInterceptors() : client.interceptors())
        .add(new RecordingInterceptor(sink));
    return client.build().newCall(request.build()).execute();
  }

  private Response openStream() throws IOException {
    Response response = send(post("stream", BODY));
    assertEquals(FIRST, response.body().source().readUtf8(FIRST.length()));
    return response;
  }

  private JsonNode onlyRecord() {
    assertEquals(1, records.size());
    assertFalse(records.get(0).contains("secret"));
    return Reply.JSON.readTree(records.get(0));
  }

  private String modelsAndTokens() {
    return Stream.of("/requested_model", "/response_model", "/usage/in")
        .map(pointer -> onlyRecord().at(pointer).asString())
        .collect(Collectors.joining(" "));
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
