package com.example.llmfingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.example.llmfingerprint.Chains.Fragment;
import java.util.List;
import org.junit.jupiter.api.Test;

class EdgesTest {
  @Test
  void hostileDepthIsRefused() {
    byte[] text = ("[".repeat(100_000) + "]".repeat(100_000)).getBytes(UTF_8);
    assertThrows(RefusalException.class, () -> CanonicalJson.canonicalize(text));
  }

  @Test
  void chainRefusesLoneSurrogates() {
    for (var fragment : List.of(new Fragment("\ud83d::a", "b"), new Fragment("a", "\ud83d"))) {
      assertThrows(RefusalException.class, () -> Chains.chain(List.of(fragment), null));
    }
    assertThrows(RefusalException.class, () -> Chains.chain(List.of(), "\ud83d"));
  }
}
