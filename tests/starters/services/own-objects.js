// A service with no hook. It logs the fingerprint of its own object, not of what the SDK sends.

import OpenAI from "openai";

import { fingerprint } from "../../llm-fingerprint.js";

// The usual home-made serialiser: it walks own members, so it knows neither undefined nor toJSON.
function write(value) {
  if (Array.isArray(value)) return `[${value.map(write)}]`;
  if (typeof value !== "object" || !value) return JSON.stringify(value ?? null);
  const member = (name) => `${JSON.stringify(name)}:${write(value[name])}`;
  return `{${Object.keys(value).sort().map(member)}}`;
}

function logged(content, more) {
  const params = { model: "m", messages: [{ role: "user", content }], ...more };
  console.log(JSON.stringify({ request_fp: fingerprint(write(params)) }));
  return params;
}

const { completions } = new OpenAI().chat;
await completions.create(logged("right"));
await completions.create(logged("undefined", { top_p: undefined }));
await completions.create(logged("date", { metadata: { day: new Date(0) } }));
await completions.stream(logged("stream")).finalChatCompletion();
