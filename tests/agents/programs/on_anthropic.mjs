import assert from "node:assert";
import Anthropic from "@anthropic-ai/sdk";
import { betaZodOutputFormat, betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { Answer, Lookup, description, getOrder, question } from "./shop.mjs";

for (const stream of [false, true]) {
  const message = await new Anthropic().beta.messages.toolRunner({
    model: "claude-sonnet-5-5",
    max_tokens: 999,
    messages: [{ role: "user", content: question }],
    tools: [betaZodTool({ name: "get_order", description, inputSchema: Lookup, run: getOrder })],
    output_config: { format: betaZodOutputFormat(Answer) },
    stream,
  });
  assert(Answer.parse(JSON.parse(message.content[0].text)).items.length);
}
