package com.example.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.llmfingerprint.CanonicalJson;
import com.example.llmfingerprint.Chains;
import com.example.llmfingerprint.Chains.Fragment;
import com.example.llmfingerprint.Chains.Link;
import com.example.llmfingerprint.RefusalException;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Speaks the samebytes protocol on standard input and output. */
public final class Adapter {
  // Jackson reads and writes a byte[] as base64, as the protocol does.
  record Request(
      String op,
      @JsonProperty("json_base64") byte[] text,
      List<Fragment> fragments,
      @JsonProperty("tool_serial") String toolSerial,
      List<Link> current,
      List<Link> previous) {}

  private static final Map<String, Function<Request, Object>> OPERATIONS =
      Map.of(
          "canonicalize", r -> CanonicalJson.canonicalize(r.text()),
          "fingerprint", r -> CanonicalJson.fingerprint(r.text()),
          "chain", r -> Chains.chain(r.fragments(), r.toolSerial()),
          "invalidation", r -> Chains.invalidation(r.current(), r.previous()),
          "divergence", r -> Chains.divergence(r.current(), r.previous()));

  private static final StreamReadConstraints LONG_STRINGS =
      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();
  private static final JsonMapper JSON =
      new JsonMapper(JsonFactory.builder().streamReadConstraints(LONG_STRINGS).build());

  private Adapter() {}

  public static void main(String[] args) throws IOException {
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var answers = new PrintStream(System.out, true, UTF_8); // whatever the platform's encoding
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      answers.println(JSON.writeValueAsString(answer(JSON.readTree(line))));
    }
  }

  private static ObjectNode answer(JsonNode message) {
    ObjectNode answer = JSON.createObjectNode().set("id", message.get("id"));
    try {
      return answer.putPOJO("result", perform(JSON.treeToValue(message, Request.class)));
    } catch (RefusalException e) {
      return answer.put("refused", e.getMessage());
    } catch (RuntimeException e) {
      return answer.put("error", e.toString());
    }
  }

  private static Object perform(Request request) {
    if ("hello".equals(request.op())) {
      return Map.of(
          "protocol", 1, "name", "starter-java", "ops", new TreeSet<>(OPERATIONS.keySet()));
    }
    if (!OPERATIONS.containsKey(request.op())) {
      throw new UnsupportedOperationException("unknown op: " + request.op());
    }
    return OPERATIONS.get(request.op()).apply(request);
  }
}
