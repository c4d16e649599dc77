package com.example.llmfingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256, and UTF-8 that refuses what String's own conversions would replace. */
final class Bytes {
  private Bytes() {}

  static String decode(byte[] data) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(data)).toString();
    } catch (CharacterCodingException e) {
      throw new RefusalException("invalid-json", "the text is not UTF-8", e); // REF-5
    }
  }

  static byte[] encode(String text) {
    requireWellFormed(text);
    return text.getBytes(UTF_8);
  }

  static void requireWellFormed(String text) {
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new RefusalException(
          "lone-surrogate", "a string has a lone surrogate"); // REF-1, CHAIN-7
    }
  }

  static String digest(byte[] data) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(data));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has SHA-256", e);
    }
  }
}
