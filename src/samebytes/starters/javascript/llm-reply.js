// Reads the model and the token counts that a response names, as its bytes pass by.

import { TextDecoder } from "node:util";

// Anthropic's events wrap a "message" or name a fallback. OpenAI Responses' wrap a "response".
const MODELS = [
  "model",
  "message.model",
  "response.model",
  "content_block.to.model",
];
const USAGES = ["usage", "message.usage", "response.usage"];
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

// Each cuts a response into JSON texts, and holds only the one that is unfinished.
const FRAMINGS = new Map(
  Object.entries({
    "application/json": WholeText,
    "text/event-stream": ServerSentEvents,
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
    const event = parse(text);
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
