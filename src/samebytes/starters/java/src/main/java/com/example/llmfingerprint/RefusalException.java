package com.example.llmfingerprint;

/** The input is invalid. The message may quote it. */
public final class RefusalException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  RefusalException(String reason) {
    super(reason);
  }

  RefusalException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
