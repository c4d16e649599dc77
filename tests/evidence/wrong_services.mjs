// Fifteen services over plain fetch, each of which logs a wrong request_fp.
//
// Model-written, from the prose of the specification and from what public services do, without
// sight of the kit's source, vectors or tests.
//
//     wrong_services.mjs NAME      make three calls, and print a record for each
//     wrong_services.mjs --list    print the table as JSON
//
// The calls go to $OPENAI_BASE_URL or $ANTHROPIC_BASE_URL, with a dummy key.

import { createHash } from "node:crypto";

const SYSTEM = "You plan trips for Fjörd & Sól.\r\nQuote prices in €, and keep it <100 words.";
const QUESTIONS = [
  "¿Hay trenes de Málaga a Córdoba el 2025-06-14?",
  "Сколько стоит паром до Таллина? ⛴️",
  "Find a hotel in São Paulo under €120.50, and mail it to ines@example.com.",
];
const SEARCH = {
  type: "object",
  properties: {
    city: { type: "string" },
    budget: { type: "number", minimum: 0.01 },
    mode: { type: "string", enum: ["train", "ferry", "hotel"] },
  },
  required: ["mode", "city"],
};

function request(api, index) {
  const user = { role: "user", content: QUESTIONS[index] };
  const temperature = [0.2, 0.7, 0.35][index];
  const tool = { name: "search", description: "Search fares and rooms." };
  const tools = (entry) => (index === 1 ? {} : { tools: [entry] });
  if (api === "chat") {
    const messages = [{ role: "system", content: SYSTEM }, user];
    const entry = { type: "function", function: { ...tool, parameters: SEARCH } };
    return { model: "gpt-4o-mini", messages, temperature, ...tools(entry) };
  }
  if (api === "responses") {
    const entry = { type: "function", ...tool, parameters: SEARCH, strict: false };
    return { model: "gpt-4.1", instructions: SYSTEM, input: [user], temperature, ...tools(entry) };
  }
  const body = { model: "claude-haiku-4-5", max_tokens: 400, system: SYSTEM, messages: [user] };
  return { ...body, temperature, ...tools({ ...tool, input_schema: SEARCH }) };
}

const isObject = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const member = (name) => `${JSON.stringify(name)}:${canonical(value[name])}`;
  return `{${Object.keys(value).sort().map(member).join(",")}}`;
}

const sorted = (object) =>
  Object.fromEntries(Object.keys(object).sort().map((n) => [n, object[n]]));
const revived = (body, change) => JSON.parse(JSON.stringify(body), (_, value) => change(value));
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

// `extra` is added to each body before it is sent. `hashed` gives what is hashed for that body.
const SERVICES = {
  "replacer-array": {
    api: "chat",
    description:
      "JSON.stringify with the sorted top-level names as its replacer, which empties the " +
      "nested objects.",
    hashed: (body) => JSON.stringify(body, Object.keys(body).sort()),
  },
  "shallow-sort": {
    api: "anthropic",
    description: "The body as compact JSON, with only its top-level names sorted.",
    hashed: (body) => JSON.stringify(sorted(body)),
  },
  "pretty-file": {
    api: "responses",
    description: "The body with all names sorted, indented by two spaces, and a final line feed.",
    hashed: (body) => `${JSON.stringify(JSON.parse(canonical(body)), null, 2)}\n`,
  },
  "integer-names": {
    api: "chat",
    description:
      "JSON.stringify of a deeply sorted copy, which puts logit_bias's names in numeric order.",
    extra: { logit_bias: { 1734: -100, 198: -5.5, 50256: -100 } },
    hashed: (body) => JSON.stringify(revived(body, (v) => (isObject(v) ? sorted(v) : v))),
  },
  "latin1-update": {
    api: "anthropic",
    description: "The canonical text encoded as latin1: the low byte of each UTF-16 code unit.",
    hashed: (body) => Buffer.from(canonical(body), "latin1"),
  },
  "html-safe": {
    api: "chat",
    description: "The canonical text with <, > and & written as \\u escapes.",
    hashed: (body) => canonical(body).replace(/[<>&]/g, escaped),
  },
  "undefined-written": {
    api: "responses",
    description: 'The canonical text plus "user":undefined, a member that was never sent.',
    extra: { user: undefined },
    hashed: canonical,
  },
  "nulls-and-empties-pruned": {
    api: "chat",
    description: "The canonical body without its null stop and its empty metadata.",
    extra: { stop: null, metadata: {} },
    hashed: (body) => {
      const empty = (value) => value === null || JSON.stringify(value) === "{}";
      return canonical(revived(body, (value) => (empty(value) ? undefined : value)));
    },
  },
  "string-arrays-sorted": {
    api: "anthropic",
    description: "The canonical body with stop_sequences, required and enum sorted.",
    extra: { stop_sequences: ["END", "###"] },
    hashed: (body) => {
      const strings = (value) => Array.isArray(value) && typeof value[0] === "string";
      return canonical(revived(body, (value) => (strings(value) ? value.sort() : value)));
    },
  },
  "model-alias": {
    api: "chat",
    description: "The canonical body with the alias 'fast' as model, where gpt-4o-mini was sent.",
    hashed: (body) => canonical({ ...body, model: "fast" }),
  },
  "line-ends-unified": {
    api: "responses",
    description: "The canonical body with CRLF in its strings turned into LF.",
    hashed: (body) =>
      canonical(revived(body, (v) => (typeof v === "string" ? v.replaceAll("\r\n", "\n") : v))),
  },
  "version-prefix": {
    api: "anthropic",
    description: "The text 'v1:' and then the canonical body.",
    hashed: (body) => `v1:${canonical(body)}`,
  },
  "before-translation": {
    api: "anthropic",
    description:
      "The canonical body with the system prompt as a first message, where it was sent as system.",
    hashed: ({ system, messages, ...rest }) =>
      canonical({ ...rest, messages: [{ role: "system", content: system }, ...messages] }),
  },
  "joined-fields": {
    api: "chat",
    description: "The model, the temperature and the JSON.stringify of messages, joined by '|'.",
    hashed: (body) => [body.model, body.temperature, JSON.stringify(body.messages)].join("|"),
  },
  "unsorted-without-stream": {
    api: "chat",
    description: "JSON.stringify of the body, unsorted, without its members stream and store.",
    extra: { stream: false, store: false },
    hashed: (body) => JSON.stringify({ ...body, stream: undefined, store: undefined }),
  },
};

function fail(message) {
  console.error(message);
  process.exit(1);
}

async function run({ api, extra, hashed }) {
  const variable = api === "anthropic" ? "ANTHROPIC_BASE_URL" : "OPENAI_BASE_URL";
  const base = process.env[variable] || fail(`${variable} is not set`);
  const path = { chat: "/chat/completions", responses: "/responses", anthropic: "/v1/messages" };
  const headers =
    api === "anthropic"
      ? { "x-api-key": "dummy", "anthropic-version": "2023-06-01" }
      : { authorization: "Bearer dummy" };
  for (const index of QUESTIONS.keys()) {
    const body = { ...request(api, index), ...extra };
    const reply = await fetch(base.replace(/\/+$/, "") + path[api], {
      method: "POST",
      headers: { ...headers, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    await reply.arrayBuffer();
    if (!reply.ok) fail(`status ${reply.status}`);
    const digest = createHash("sha256").update(hashed(body)).digest("hex");
    console.log(JSON.stringify({ request_fp: `sha256:${digest}` }));
  }
}

const name = process.argv[2];
if (name === "--list") {
  const rows = Object.entries(SERVICES).map(([name, { description }]) => ({ name, description }));
  console.log(JSON.stringify(rows, null, 2));
} else if (Object.hasOwn(SERVICES, name)) {
  await run(SERVICES[name]);
} else {
  fail("usage: wrong_services.mjs NAME | --list");
}
