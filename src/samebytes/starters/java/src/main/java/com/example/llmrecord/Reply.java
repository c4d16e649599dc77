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
  private static final List<String> MODELS =
      List.of(
          "/model",
          "/message/model", // Anthropic's first event
          "/content_block/to/model", // Anthropic's fallback
          "/response/model", // OpenAI Responses' events
          "/modelVersion", // Gemini
          "/trace/promptRouter/invokedModelId"); // Bedrock's Converse
  private static final List<String> USAGES =
      List.of("/usage", "/message/usage", "/response/usage", "/usageMetadata");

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
    JsonNode value = parse(text);
    // Without alt=sse, Gemini streams one array of events.
    (value.isArray() ? value : List.of(value)).forEach(this::note);
  }

  private void note(JsonNode event) {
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
