import assert from "node:assert";
import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { Output, ToolLoopAgent, tool } from "ai";
import { Answer, Lookup, description, getOrder, question } from "./shop.mjs";

const tools = { get_order: tool({ description, inputSchema: Lookup, execute: getOrder }) };
const claudes = ["claude-sonnet-5-5", "claude-3-haiku-20240307"].map((name) => anthropic(name));
for (const model of [openai("gpt-6.1-sol"), openai.chat("gpt-6.1-sol"), ...claudes]) {
  const agent = new ToolLoopAgent({ model, tools, output: Output.object({ schema: Answer }) });
  assert((await agent.generate({ prompt: question })).output.items.length);
  assert((await (await agent.stream({ prompt: question })).output).items.length);
}
