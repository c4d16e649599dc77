package com.example.llmrecord;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The model and the token counts that a response names. Of a stream it holds one line. */
final class Reply {
  static final String JSON_TYPE = "application/json";
  private static final String STREAM_TYPE = "text/event-stream";
  private static final String DATA = "data:";

  // One image can pass Jackson's default limit.
  private static final StreamReadConstraints LONG_STRINGS =
      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();
  static final JsonMapper JSON =
      new JsonMapper(JsonFactory.builder().streamReadConstraints(LONG_STRINGS).build());

  final ObjectNode usage = JSON.createObjectNode();
  String model;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();

  void feed(byte[] chunk, String mediaType) {
    if (JSON_TYPE.equals(mediaType)) {
      held.writeBytes(chunk);
    } else if (STREAM_TYPE.equals(mediaType)) {
      for (byte each : chunk) {
        held.write(each);
        if (each == '\n') {
          readHeld();
        }
      }
    }
  }

  void readHeld() {
    String text = held.toString(UTF_8);
    held.reset();
    if (!text.contains("\"model\"") && !text.contains("\"usage\"")) {
      return;
    }
    JsonNode event = parse(text.startsWith(DATA) ? text.substring(DATA.length()) : text);
    // Anthropic's events wrap a "message", and those of OpenAI Responses a "response".
    for (JsonNode part : List.of(event, event.path("message"), event.path("response"))) {
      noteModel(part);
      for (var tokens : part.path("usage").properties()) {
        if (!tokens.getValue().isNull()) {
          usage.set(tokens.getKey(), tokens.getValue());
        }
      }
    }
    if ("fallback".equals(event.at("/content_block/type").stringValue(null))) {
      noteModel(event.at("/content_block/to"));
    }
  }

  static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JacksonException e) {
      return JSON.missingNode(); // such as an event that was cut off
    }
  }

  private void noteModel(JsonNode part) {
    String name = part.path("model").stringValue(null);
    if (name != null && !name.isEmpty()) {
      model = name;
    }
  }
}
