import { createInterface } from "node:readline";
import { ChatOpenAI } from "@langchain/openai";

// Whether a body has all that a request has. A package may add its defaults.
const holds = (whole, part) =>
  part && whole && typeof part === "object"
    ? whole.length === part.length && Object.keys(part).every((n) => holds(whole[n], part[n]))
    : whole === part;

for await (const line of createInterface({ input: process.stdin })) {
  const { model, messages, tools, ...modelKwargs } = JSON.parse(line);
  let key, sent;
  const cache = { lookup: async (...parts) => void (key = JSON.stringify(parts)) };
  const fetch = async (_, { body }) => ((sent = JSON.parse(body)), new Response("", { status: 400 }));
  const configuration = { fetch, baseURL: "http://127.0.0.1:9/v1" };
  const options = { model, modelKwargs, cache, configuration, apiKey: "dummy", maxRetries: 0 };
  await new ChatOpenAI(options).invoke(messages, { tools }).catch(() => {});
  console.log(key && holds(sent, JSON.parse(line)) ? key : "");
}
