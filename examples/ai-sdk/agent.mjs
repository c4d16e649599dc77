// A support agent with two tools and a typed answer. It knows nothing of samebytes.
import { openai } from "@ai-sdk/openai";
import { Output, ToolLoopAgent, tool } from "ai";
import { z } from "zod";

const order = z.object({ number: z.int() });

const agent = new ToolLoopAgent({
  model: openai("gpt-6.1-sol"),
  instructions: `You answer questions about orders. This is ticket ${crypto.randomUUID()}.`,
  output: Output.object({
    schema: z.object({ state: z.enum(["open", "sent"]), reply: z.string() }),
  }),
  tools: {
    get_order: tool({
      description: "Look up an order.",
      inputSchema: order,
      execute: ({ number }) => ({ number, state: "sent" }),
    }),
    refund: tool({
      description: "Pay an order back.",
      inputSchema: order,
      execute: () => {
        throw new Error("this would move money, so the gate must not call it");
      },
    }),
  },
});

console.log((await agent.generate({ prompt: "Where is my order?" })).output);
