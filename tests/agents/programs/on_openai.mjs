import assert from "node:assert";
import OpenAI from "openai";
import { zodFunction, zodResponseFormat } from "openai/helpers/zod";
import { Answer, Lookup, description, getOrder, question } from "./shop.mjs";

for (const stream of [false, true]) {
  const runner = new OpenAI().chat.completions.runTools({
    model: "gpt-6.1-sol",
    messages: [{ role: "user", content: question }],
    tools: [zodFunction({ name: "get_order", description, parameters: Lookup, function: getOrder })],
    response_format: zodResponseFormat(Answer, "answer"),
    stream,
  });
  assert((await runner.finalMessage()).parsed.items.length);
}
