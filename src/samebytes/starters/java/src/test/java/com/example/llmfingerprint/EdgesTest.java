package com.example.llmfingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.example.llmfingerprint.Chains.Fragment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EdgesTest {
  @Test
  void eachRefusalHasItsCode() {
    Map.of(
            "\"\\ud83e\"", "lone-surrogate",
            "{\"\\ud83e\":1}", "lone-surrogate",
            "{\"\\udd8a\":1}", "lone-surrogate",
            "1e400", "non-finite-number",
            "{\"a\":1,\"a\":1}", "duplicate-name",
            "[1,]", "invalid-json")
        .forEach((text, code) -> assertEquals(code, refusalCode(text), text));
  }

  @Test
  void hostileDepthIsRefused() {
    assertEquals("too-deep", refusalCode("[".repeat(100_000) + "]".repeat(100_000)));
  }

  @Test
  void chainRefusesLoneSurrogates() {
    for (var fragment : List.of(new Fragment("\ud83d::a", "b"), new Fragment("a", "\ud83d"))) {
      assertThrows(RefusalException.class, () -> Chains.chain(List.of(fragment), null));
    }
    assertThrows(RefusalException.class, () -> Chains.chain(List.of(), "\ud83d"));
  }

  private static String refusalCode(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return assertThrows(RefusalException.class, () -> CanonicalJson.canonicalize(bytes)).getCode();
  }
}
