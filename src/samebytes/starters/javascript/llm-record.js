// A fetch wrapper that records the bytes which an SDK really sends.

import { Buffer } from "node:buffer";
import process from "node:process";

import { Refusal, fingerprint } from "./llm-fingerprint.js";

/** @import * as Types from "./llm-record.js" */

// A response that nobody reads is recorded when it is collected, or else at exit.
const unfinished = new Set();
const abandoned = new FinalizationRegistry((cancel) =>
  cancel().catch(() => {}),
);
process.on("exit", () => unfinished.forEach((call) => call.finish()));

/** @type {typeof Types.recordingFetch} */
export function recordingFetch(sink, send = globalThis.fetch) {
  return async (input, init) => {
    const call = harmlessly(() => begin(sink, input, init));
    if (!call) return send(input, init);
    let response;
    try {
      response = await send(input, init);
    } finally {
      await call.copied;
      if (!response) call.finish();
    }
    const followed = harmlessly(() => follow(response, call));
    if (!followed) call.finish();
    return followed ?? response;
  };
}

/** Null for what is no call to a model, such as a listing or an upload. */
function begin(sink, input, init) {
  const request = input instanceof Request ? input : null;
  const headers = new Headers(init?.headers ?? request?.headers);
  if (mediaType(headers) !== "application/json") return null;
  if (init?.body?.[Symbol.asyncIterator]) {
    warn({ name: "the body is a one-time stream" });
    return null;
  }
  const body = init?.body ?? request?.clone().body;
  return body ? new Call(sink, request?.url ?? input, headers, body) : null;
}

/** The same response, with each chunk shown to the call on its way to the reader. */
function follow(response, call) {
  call.status = response.status;
  if (!(response.body instanceof ReadableStream)) return null;
  const type = mediaType(response.headers);
  const body = new ReadableStream({
    type: "bytes",
    async pull(controller) {
      let next;
      do next = await reader.read();
      while (next.value?.length === 0); // A byte stream takes no empty chunk.
      if (next.done) {
        call.finish();
        controller.close();
        controller.byobRequest?.respond(0);
      } else {
        harmlessly(() => call.reply.feed(next.value, type));
        controller.enqueue(new Uint8Array(next.value)); // It takes over the buffer.
      }
    },
    cancel: (reason) => cancel(reason),
  });
  const copy = new Response(body, response);
  for (const name of ["url", "redirected", "type"]) {
    Object.defineProperty(copy, name, { value: response[name] });
  }
  // Last, so that a failure above leaves the response as it was.
  const reader = response.body.getReader();
  const cancel = canceller(reader, call);
  abandoned.register(body, cancel);
  return copy;
}

// A function of its own, because a closure of follow's would keep the body from being collected.
function canceller(reader, call) {
  reader.closed.catch(() => call.finish());
  return (reason) => {
    call.finish();
    return reader.cancel(reason);
  };
}

class Call {
  reply = new Reply();
  time = new Date().toISOString();
  /** @type {number | undefined} */
  status;

  constructor(sink, url, headers, body) {
    const { origin, pathname } = new URL(url);
    this.url = origin + pathname; // A query may hold a key.
    this.sink = sink;
    this.headers = headers;
    // Response turns a body into bytes just as fetch does.
    this.copied = new Response(body).arrayBuffer().then((bytes) => {
      this.body = Buffer.from(bytes);
      unfinished.add(this);
    }, warn);
  }

  finish() {
    if (!unfinished.delete(this)) return;
    harmlessly(() => Promise.resolve(this.sink(this.record())).catch(warn));
  }

  /** @returns {Types.CallRecord} */
  record() {
    const label = (name) => this.headers.get(`samebytes-${name}`) ?? undefined;
    const retries = this.headers.get("x-stainless-retry-count") ?? "";
    const { request_fp, ...why } = fingerprintOrWhyNot(this.body);
    const { model, usage } = this.reply.end();
    return {
      request_fp,
      template_version: label("template-version") ?? null,
      requested_model: modelOf(parse(this.body)),
      response_model: model,
      ...why,
      time: this.time,
      url: this.url,
      case: label("case"),
      session: label("session"),
      attempt: /^\d+$/.test(retries) ? Number(retries) + 1 : undefined,
      status: this.status,
      usage,
    };
  }
}

/** The model and the token counts that a response names. Of a stream it holds one line. */
class Reply {
  #held = [];
  #model = null;
  #usage;

  feed(chunk, type) {
    if (type === "application/json") this.#held.push(chunk);
    if (type !== "text/event-stream") return;
    for (let at; (at = chunk.indexOf(0x0a)) >= 0;) {
      this.#held.push(chunk.subarray(0, at));
      this.#read();
      chunk = chunk.subarray(at + 1);
    }
    this.#held.push(chunk);
  }

  end() {
    this.#read();
    return { model: this.#model, usage: this.#usage };
  }

  #read() {
    const text = Buffer.concat(this.#held.splice(0)).toString();
    if (!/"(model|usage)"/.test(text)) return;
    const event = parse(text.replace(/^data:/, ""));
    // Anthropic's events wrap a "message", and those of OpenAI Responses a "response".
    for (const part of [event, event?.message, event?.response]) {
      this.#model = modelOf(part) || this.#model;
      if (typeof part?.usage !== "object") continue;
      for (const [name, tokens] of Object.entries(part.usage ?? {})) {
        if (tokens !== null) (this.#usage ??= {})[name] = tokens;
      }
    }
    if (event?.content_block?.type === "fallback") {
      this.#model = modelOf(event.content_block.to) || this.#model;
    }
  }
}

function fingerprintOrWhyNot(body) {
  try {
    return { request_fp: fingerprint(body) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { request_fp: null, refused: error.code };
  }
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null; // Such as an event that was cut off.
  }
}

function harmlessly(action) {
  try {
    return action();
  } catch (error) {
    warn(error);
    return null;
  }
}

/** An error's message may quote a prompt or a key, so only its kind is told. */
function warn(error) {
  const kind = typeof error?.code === "string" ? error.code : error?.name;
  process.emitWarning(`recording failed: ${kind}`, "LlmRecordWarning");
}

const modelOf = (part) => (typeof part?.model === "string" ? part.model : null);
const mediaType = (headers) =>
  headers.get("content-type")?.split(";")[0].trim().toLowerCase();
