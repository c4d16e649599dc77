package com.example.llmfingerprint;

import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Canonical form and fingerprint. Ids such as NUM-1 name the clauses of samebytes. */
public final class CanonicalJson {
  // Jackson's default limits on length would refuse valid texts.
  private static final StreamReadConstraints LIMITS =
      StreamReadConstraints.builder()
          .maxNestingDepth(200) // RULE-4
          .maxNumberLength(Integer.MAX_VALUE)
          .maxNameLength(Integer.MAX_VALUE)
          .maxStringLength(Integer.MAX_VALUE)
          .build();

  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(LIMITS)
          // The table of names fails when too many share a hash code.
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .build();

  private CanonicalJson() {}

  /**
   * Returns the RFC 8785 form of one JSON text.
   *
   * @throws RefusalException if the text is invalid
   */
  public static byte[] canonicalize(byte[] text) {
    // Given bytes, Jackson would accept UTF-16 and some malformed UTF-8 (REF-5).
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), Bytes.decode(text))) {
      if (parser.nextToken() == null) {
        throw new RefusalException("invalid-json", "the text is empty"); // REF-4
      }
      String canonical = value(parser);
      if (parser.nextToken() != null) {
        throw new RefusalException("invalid-json", "there is more than one JSON text"); // REF-4
      }
      return Bytes.encode(canonical);
    } catch (StreamConstraintsException e) {
      throw new RefusalException("too-deep", e.getOriginalMessage(), e); // RULE-4
    } catch (JacksonException e) {
      // REF-4, and REF-1 in a name, which Jackson checks itself.
      String reason = e.getOriginalMessage();
      boolean lone = reason.startsWith("Broken surrogate") || reason.startsWith("Unexpected low");
      throw new RefusalException(lone ? "lone-surrogate" : "invalid-json", reason, e);
    }
  }

  /**
   * Returns {@code sha256:} and the digest of the text's canonical form (FP-1).
   *
   * @throws RefusalException if the text is invalid
   */
  public static String fingerprint(byte[] text) {
    return "sha256:" + Bytes.digest(canonicalize(text));
  }

  private static String value(JsonParser parser) {
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser);
      case START_ARRAY -> array(parser);
      case VALUE_STRING -> quote(parser.getString());
      // NUM-1, RULE-1, RULE-2
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          Numbers.write(Double.parseDouble(parser.getString()));
      default -> parser.getString(); // true, false, null
    };
  }

  private static String object(JsonParser parser) {
    var members = new TreeMap<String, String>(); // KEY-1: strings compare by UTF-16 code unit
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String name = parser.currentName();
      parser.nextToken();
      if (members.put(name, value(parser)) != null) {
        throw new RefusalException("duplicate-name", "a name is repeated"); // REF-3
      }
    }
    var text = new StringJoiner(",", "{", "}");
    members.forEach((name, value) -> text.add(quote(name) + ":" + value));
    return text.toString();
  }

  private static String array(JsonParser parser) {
    var text = new StringJoiner(",", "[", "]");
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      text.add(value(parser)); // ARR-1
    }
    return text.toString();
  }

  // STR-2, STR-3
  private static String quote(String string) {
    var text = new StringBuilder("\"");
    for (char c : string.toCharArray()) {
      if (c >= ' ' && c != '"' && c != '\\') {
        text.append(c);
        continue;
      }
      int escape = "\"\\\b\t\n\f\r".indexOf(c);
      if (escape >= 0) {
        text.append('\\').append("\"\\btnfr".charAt(escape));
      } else {
        text.append("\\u").append(HexFormat.of().toHexDigits(c));
      }
    }
    return text.append('"').toString();
  }
}
