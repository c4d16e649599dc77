package com.example.llmrecord;

import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The model and the token counts that a response names. */
final class Reply {
  // Anthropic's events wrap a "message" or name a fallback. OpenAI Responses' wrap a "response".
  private static final List<String> MODELS =
      List.of("/model", "/message/model", "/response/model", "/content_block/to/model");
  private static final List<String> USAGES = List.of("/usage", "/message/usage", "/response/usage");

  // One image can pass Jackson's default limit.
  private static final StreamReadConstraints LONG_STRINGS =
      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();
  static final JsonMapper JSON =
      new JsonMapper(JsonFactory.builder().streamReadConstraints(LONG_STRINGS).build());

  final ObjectNode usage = JSON.createObjectNode();
  String model;

  /** Takes a whole response, or one event of a stream. */
  void read(String text) {
    if (!text.contains("\"model") && !text.contains("\"usage")) {
      return; // as most events of a stream
    }
    JsonNode event = parse(text);
    for (String pointer : MODELS) {
      String name = event.at(pointer).stringValue(null);
      if (name != null && !name.isEmpty()) {
        model = name;
      }
    }
    for (String pointer : USAGES) {
      for (var tokens : event.at(pointer).properties()) {
        if (!tokens.getValue().isNull()) {
          usage.set(tokens.getKey(), tokens.getValue());
        }
      }
    }
  }

  static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JacksonException e) {
      return JSON.missingNode(); // such as an event that was cut off
    }
  }
}
