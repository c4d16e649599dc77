// Calls the OpenAI SDK through the hook, and prints a record of each call:
//   samebytes audit -- node example/service.js

import { env, exit, stderr, stdout } from "node:process";

import OpenAI from "openai";

import { recordingFetch } from "../llm-record.js";

if (!env.OPENAI_BASE_URL) {
  stderr.write("OPENAI_BASE_URL is not set. Run this under samebytes audit.\n");
  exit(2);
}

const log = (record) => stdout.write(`${JSON.stringify(record)}\n`);
const client = new OpenAI({
  fetch: recordingFetch(log),
  defaultHeaders: { "samebytes-template-version": "greeting@1" },
});

// None of these objects is what gets sent, so hashing them would give the wrong fingerprint.
await client.chat.completions.create({
  model: "gpt-4o-mini",
  messages: [{ role: "user", content: "Grüß dich 🦊" }],
  top_p: undefined, // left out
  metadata: { day: new Date(0) }, // sent as text
});

// The SDK adds "stream": true.
await client.chat.completions
  .stream({
    model: "gpt-4o-mini",
    messages: [{ role: "user", content: "Count to three." }],
    stream_options: { include_usage: true },
  })
  .finalChatCompletion();

await client.responses
  .stream({ model: "gpt-4o-mini", input: "Count to four." })
  .finalResponse();
