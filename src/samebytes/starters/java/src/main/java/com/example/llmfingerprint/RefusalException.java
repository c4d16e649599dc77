package com.example.llmfingerprint;

/** The input is invalid. The message may quote it. */
public final class RefusalException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final String code;

  RefusalException(String code, String reason) {
    this(code, reason, null);
  }

  RefusalException(String code, String reason, Throwable cause) {
    super(reason, cause);
    this.code = code;
  }

  /** Returns the spec's name for the reason, such as "lone-surrogate". It is safe to log. */
  public String getCode() {
    return code;
  }
}
