// Reads the model and the token counts that a response names, as its bytes pass by.

import { Buffer } from "node:buffer";
import { TextDecoder } from "node:util";

const MODELS = [
  "model",
  "message.model", // Anthropic's first event
  "content_block.to.model", // Anthropic's fallback
  "response.model", // OpenAI Responses' events
  "modelVersion", // Gemini
  "trace.promptRouter.invokedModelId", // Bedrock's Converse
];
const USAGES = ["usage", "message.usage", "response.usage", "usageMetadata"];
// Most events of a stream have none of these, and need no parsing.
const WORTH_PARSING = /"(model|usage)/;

class WholeText {
  #decoder = new TextDecoder();
  #text = "";

  feed(chunk) {
    this.#text += this.#decoder.decode(chunk, { stream: true });
    return [];
  }

  end() {
    return [this.#text];
  }
}

/** By the rules of WHATWG's HTML standard, but that an unfinished last event counts too. */
class ServerSentEvents {
  #decoder = new TextDecoder(); // It drops a byte order mark.
  #afterCR = false;
  #line = "";
  #data = "";

  feed(chunk) {
    const text = this.#decoder.decode(chunk, { stream: true });
    const endsCRLF = this.#afterCR && text.startsWith("\n");
    this.#afterCR = text.endsWith("\r");
    return this.#read(endsCRLF ? text.slice(1) : text);
  }

  end() {
    return this.#read("\n\n");
  }

  *#read(text) {
    const lines = text.split(/\r\n|\r|\n/);
    lines[0] = this.#line + lines[0];
    this.#line = lines.pop();
    for (const line of lines) {
      if (line.startsWith("data:")) this.#data += `${line.slice(5)}\n`;
      if (line === "") {
        yield this.#data;
        this.#data = "";
      }
    }
  }
}

/** Bedrock's frames: the length, the headers' length, a checksum, headers, JSON, a checksum. */
class AwsEventStream {
  #held = Buffer.alloc(0);

  *feed(chunk) {
    this.#held = Buffer.concat([this.#held, chunk]);
    while (this.#held.length >= 16) {
      const length = this.#held.readUInt32BE(0);
      if (length < 16 || length > this.#held.length) return;
      const text = this.#held.toString(
        "utf8",
        12 + this.#held.readUInt32BE(4),
        length - 4,
      );
      this.#held = this.#held.subarray(length);
      const wrapped = parse(text)?.bytes; // InvokeModel wraps the model's own events.
      yield isText(wrapped) ? Buffer.from(wrapped, "base64").toString() : text;
    }
  }

  end() {
    return [];
  }
}

// Each cuts a response into JSON texts, and holds only the one that is unfinished.
const FRAMINGS = new Map(
  Object.entries({
    "application/json": WholeText,
    "text/event-stream": ServerSentEvents,
    "application/vnd.amazon.eventstream": AwsEventStream,
  }),
);

export class Reply {
  #framing;
  /** @type {string | null} */
  #model = null;
  #usage;

  constructor(mediaType = "") {
    const Framing = FRAMINGS.get(mediaType);
    this.#framing = Framing && new Framing();
  }

  feed(chunk) {
    for (const text of this.#framing?.feed(chunk) ?? []) this.#read(text);
  }

  end() {
    for (const text of this.#framing?.end() ?? []) this.#read(text);
    return { model: this.#model, usage: this.#usage };
  }

  #read(text) {
    if (!WORTH_PARSING.test(text)) return;
    // Without alt=sse, Gemini streams one array of events.
    for (const event of [parse(text)].flat()) this.#note(event);
  }

  #note(event) {
    this.#model =
      MODELS.map((path) => at(event, path)).find(isText) ?? this.#model;
    for (const usage of USAGES.map((path) => at(event, path)).filter(
      isObject,
    )) {
      for (const [name, tokens] of Object.entries(usage)) {
        if (tokens !== null) (this.#usage ??= {})[name] = tokens;
      }
    }
  }
}

export function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null; // Such as an event that was cut off.
  }
}

const at = (value, path) =>
  path.split(".").reduce((part, name) => part?.[name], value);
const isText = (value) => typeof value === "string" && value !== "";
const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);
