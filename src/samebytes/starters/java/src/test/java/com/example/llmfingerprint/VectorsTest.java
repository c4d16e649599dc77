package com.example.llmfingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.example.llmfingerprint.Chains.Fragment;
import com.example.llmfingerprint.Chains.Link;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Runs every vector in vectors/. */
class VectorsTest {
  record Manifest(Map<String, String> files) {}

  record Group(String kind, List<Vector> vectors) {}

  record Vector(String id, String note, Input input, JsonNode expect) {}

  record Input(
      String json,
      @JsonProperty("json_base64") byte[] bytes,
      List<Fragment> fragments,
      @JsonProperty("tool_serial") String toolSerial,
      List<Link> current,
      List<Link> previous) {
    byte[] text() {
      return json == null ? bytes : json.getBytes(UTF_8);
    }
  }

  /** {@code expected} is the member of a vector's "expect" that holds the result. */
  record Operation(String name, String kind, String expected, Function<Input, Object> run) {}

  private static final List<Operation> OPERATIONS =
      List.of(
          new Operation(
              "canonicalize",
              "json",
              "canonical",
              in -> new String(CanonicalJson.canonicalize(in.text()), UTF_8)),
          new Operation(
              "fingerprint", "json", "fingerprint", in -> CanonicalJson.fingerprint(in.text())),
          new Operation(
              "chain", "chain", "result", in -> Chains.chain(in.fragments(), in.toolSerial())),
          new Operation(
              "invalidation",
              "invalidation",
              "result",
              in -> Chains.invalidation(in.current(), in.previous())),
          new Operation(
              "divergence",
              "divergence",
              "result",
              in -> Chains.divergence(in.current(), in.previous())));

  private static final Path VECTORS = Path.of("vectors");
  private static final Path KNOWN_FAILURES = Path.of("known-failures.txt");
  private static final JsonMapper JSON = new JsonMapper();

  @TestFactory
  List<DynamicTest> everyVector() throws IOException {
    Set<String> known = knownFailures();
    var unused = new HashSet<>(known);
    var tests = new ArrayList<DynamicTest>();
    for (Group group : groups()) {
      var operations = OPERATIONS.stream().filter(op -> op.kind().equals(group.kind())).toList();
      assertFalse(operations.isEmpty(), "no operation for the kind " + group.kind());
      for (Vector vector : group.vectors()) {
        for (Operation op : operations) {
          String entry = vector.id() + " " + op.name();
          unused.removeAll(Set.of(vector.id(), entry));
          Executable passes = () -> check(vector, op, entry + ": " + vector.note());
          Executable fails =
              () ->
                  assertThrows(Throwable.class, passes, entry + " passes, but is a known failure");
          boolean listed = known.contains(vector.id()) || known.contains(entry);
          tests.add(DynamicTest.dynamicTest(entry, listed ? fails : passes));
        }
      }
    }
    assertEquals(Set.of(), unused, "known failures that name no vector");
    return tests;
  }

  private static void check(Vector vector, Operation op, String message) {
    if (vector.expect().has("refused")) {
      assertThrows(RefusalException.class, () -> op.run().apply(vector.input()), message);
    } else {
      JsonNode result = JSON.valueToTree(op.run().apply(vector.input()));
      assertEquals(vector.expect().get(op.expected()), result, message);
    }
  }

  private static List<Group> groups() throws IOException {
    var manifest = JSON.readValue(VECTORS.resolve("manifest.json"), Manifest.class);
    assertFalse(manifest.files().isEmpty(), "the manifest names no files");
    var groups = new ArrayList<Group>();
    for (var file : manifest.files().entrySet()) {
      byte[] data = Files.readAllBytes(VECTORS.resolve(file.getKey()));
      assertEquals(
          file.getValue(), Bytes.digest(data), file.getKey() + " does not match the manifest");
      groups.add(JSON.readValue(data, Group.class));
    }
    return groups;
  }

  /** Returns the "ID" and "ID OP" entries. */
  private static Set<String> knownFailures() throws IOException {
    var entries = new HashSet<String>();
    if (Files.exists(KNOWN_FAILURES)) {
      for (String line : Files.readAllLines(KNOWN_FAILURES)) {
        entries.add(line.replaceAll("^\\uFEFF|#.*", "").strip().replaceAll("\\s+", " "));
      }
    }
    entries.remove("");
    return entries;
  }
}
