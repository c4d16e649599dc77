// A fetch wrapper that records the bytes which an SDK really sends.

import { Buffer } from "node:buffer";
import process from "node:process";
import { unescape } from "node:querystring";
import { buffer } from "node:stream/consumers";

import { Refusal, fingerprintOf, read } from "./llm-canonical.js";
import { outlineOf } from "./llm-outline.js";
import { Reply, parse } from "./llm-reply.js";

/** @import * as Types from "./llm-record.js" */

// Gemini and Vertex, Bedrock, and Azure name the model in the path.
const MODEL_IN_PATH =
  /\/models\/([^/]+):\w+$|\/model\/(.+)\/(?:converse|invoke)[a-z-]*$|\/deployments\/([^/]+)\//;

// A response that nobody reads is recorded when it is collected, or else at exit.
const unfinished = new Set();
const abandoned = new FinalizationRegistry((cancel) =>
  cancel().catch(() => {}),
);
process.on("exit", () => unfinished.forEach((call) => call.finish()));

/** @type {typeof Types.recordingFetch} */
export function recordingFetch(sink, send = globalThis.fetch, { key } = {}) {
  return async (input, given) => {
    const init = withReusableHeaders(given);
    const call = harmlessly(() => begin({ sink, key }, input, init));
    if (!call) return send(input, init);
    let response;
    try {
      response = await send(input, init);
    } finally {
      if (!response) call.fail();
    }
    const followed = harmlessly(() => follow(response, call));
    if (!followed) call.finish();
    return followed ?? response;
  };
}

/** @type {typeof Types.spanAttributes} */
export function spanAttributes(record) {
  const attributes = Object.entries(record)
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([name, value]) => [
      `samebytes.${name}`,
      typeof value === "object" ? JSON.stringify(value) : value,
    ]);
  return Object.fromEntries(attributes);
}

/** Headers may be an iterator, such as map.entries(), which the first reader would use up. */
function withReusableHeaders(init) {
  const headers = init?.headers;
  if (!headers?.[Symbol.iterator] || headers instanceof Headers) return init;
  return { ...init, headers: [...headers] };
}

/** Null for what is no call to a model, such as a listing or an upload. */
function begin(settings, input, init) {
  const request = input instanceof Request ? input : null;
  const headers = new Headers(init?.headers ?? request?.headers);
  if (init?.body instanceof Blob && !headers.has("content-type")) {
    headers.set("content-type", init.body.type); // As fetch does.
  }
  if (mediaType(headers) !== "application/json") return null;
  if (init?.body?.[Symbol.asyncIterator]) {
    warn({ name: "the body is a one-time stream" });
    return null;
  }
  const body = init?.body ?? request?.clone().body;
  return body ? new Call(settings, request?.url ?? input, headers, body) : null;
}

/** The same response, with each chunk shown to the call on its way to the reader. */
function follow(response, call) {
  call.status = response.status;
  if (!(response.body instanceof ReadableStream)) return null;
  call.reply = new Reply(mediaType(response.headers));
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
        harmlessly(() => call.reply.feed(next.value));
        controller.enqueue(new Uint8Array(next.value)); // It takes over the buffer.
      }
    },
    cancel: (reason) => cancel(reason),
  });
  const copy = withOrigin(new Response(body, response), response);
  // Last, so that a failure above leaves the response as it was.
  const reader = response.body.getReader();
  const cancel = canceller(reader, call);
  abandoned.register(body, cancel);
  return copy;
}

/** Gives a response, and its clones, the properties that its constructor cannot set. */
function withOrigin(copy, { url, redirected, type }) {
  const clone = () => withOrigin(Response.prototype.clone.call(copy), copy);
  for (const [name, value] of Object.entries({
    url,
    redirected,
    type,
    clone,
  })) {
    Object.defineProperty(copy, name, {
      value,
      configurable: true,
      writable: true,
    });
  }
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
  body = Buffer.alloc(0);
  #ended = false;
  /** @type {AbortController | undefined} */
  #copying;

  constructor({ sink, key }, url, headers, body) {
    const { origin, pathname } = new URL(url);
    this.url = origin + pathname; // A query may hold a key.
    this.sink = sink;
    this.key = key ?? process.env.SAMEBYTES_KEY;
    this.headers = headers;
    // The call never waits for the copy, since a Request's body may be a stream that stalls.
    if (typeof body === "string") this.#copied(body);
    else this.#copy(body).then((bytes) => this.#copied(bytes), warn);
  }

  #copy(body) {
    // Response turns a body into bytes just as fetch does.
    if (!(body instanceof ReadableStream))
      return new Response(body).arrayBuffer();
    const { signal } = (this.#copying = new AbortController());
    return buffer(body.pipeThrough(new TransformStream(), { signal }));
  }

  #copied(body) {
    this.body = Buffer.from(body);
    unfinished.add(this);
    if (this.#ended) this.finish();
  }

  fail() {
    this.#copying?.abort(); // A stream is cancelled only when all of its copies are.
    this.finish();
  }

  finish() {
    this.#ended = true;
    if (!unfinished.delete(this)) return;
    harmlessly(() => Promise.resolve(this.sink(this.record())).catch(warn));
  }

  /** @returns {Types.CallRecord} */
  record() {
    const label = (name) => this.headers.get(`samebytes-${name}`) ?? undefined;
    const retries = this.headers.get("x-stainless-retry-count") ?? "";
    const { value, refused } = readOrWhyNot(this.body);
    const { model, usage } = this.reply.end();
    return {
      request_fp: refused ? null : fingerprintOf(value),
      template_version: label("template-version") ?? null,
      requested_model: requestedModel(value, this.url),
      response_model: model,
      refused,
      time: this.time,
      url: this.url,
      case: label("case"),
      session: label("session"),
      attempt: /^\d+$/.test(retries) ? Number(retries) + 1 : undefined,
      status: this.status,
      usage,
      outline: this.key && !refused ? outlineOf(value, this.key) : undefined,
    };
  }
}

function readOrWhyNot(body) {
  try {
    return { value: read(body) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { value: parse(body.toString()), refused: error.code };
  }
}

function requestedModel(body, url) {
  if (typeof body?.model === "string") return body.model;
  const found = MODEL_IN_PATH.exec(url);
  return found && unescape(found.slice(1).join(""));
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

const mediaType = (headers) =>
  headers.get("content-type")?.split(";")[0].trim().toLowerCase();
