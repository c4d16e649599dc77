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
}

/**
 * A `fetch` that hands `sink` one record for each JSON request, when its response ends, is
 * cancelled or fails. Whatever goes wrong while recording is a process warning, and the call
 * goes on.
 * @param send What makes the calls. By default, the global `fetch`.
 */
export function recordingFetch(
  sink: (record: CallRecord) => unknown,
  send?: typeof fetch,
): typeof fetch;
