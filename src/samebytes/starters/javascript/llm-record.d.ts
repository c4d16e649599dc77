import type { Outline } from "./llm-fingerprint.js";

/** One line of a samebytes log. It holds no prompt text. */
export interface CallRecord {
  /** Null when the body has no fingerprint. */
  request_fp: string | null;
  template_version: string | null;
  requested_model: string | null;
  response_model: string | null;
  /** Why the body has no fingerprint: the code of its Refusal. */
  refused?: string;
  time: string;
  url: string;
  case?: string;
  session?: string;
  attempt?: number;
  /** Absent when no response came. */
  status?: number;
  usage?: Record<string, unknown>;
  /** Absent without a key, or a fingerprint. */
  outline?: Outline;
}

/**
 * A `fetch` that hands `sink` one record for each JSON request, when its response ends, is
 * cancelled or fails. Whatever goes wrong while recording is a process warning, and the call
 * goes on.
 * @param send What makes the calls. By default, the global `fetch`.
 * @param options `key` is the outlines' key. By default, the variable SAMEBYTES_KEY.
 */
export function recordingFetch(
  sink: (record: CallRecord) => unknown,
  send?: typeof fetch,
  options?: { key?: string },
): typeof fetch;

/** The record as an OpenTelemetry span's attributes: `samebytes.NAME`, with objects as JSON text. */
export function spanAttributes(
  record: CallRecord,
): Record<string, string | number>;
