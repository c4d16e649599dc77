// A service that logs each call through pino, and exports it as a span to spans.jsonl.

import { appendFileSync, readFileSync } from "node:fs";

import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { BasicTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { recordingFetch, spanAttributes } from "llm-fingerprint/record";
import OpenAI from "openai";
import pino from "pino";

const logger = pino();
if (!process.env.OPENAI_BASE_URL) {
  logger.fatal("OPENAI_BASE_URL is not set. Run this under samebytes record.");
  process.exit(2);
}

// In place of a collector, this writes each batch to a file as OTLP JSON.
const exporter = {
  export(spans, done) {
    appendFileSync("spans.jsonl", `${Buffer.from(JsonTraceSerializer.serializeRequest(spans))}\n`);
    done({ code: 0 });
  },
  async shutdown() {},
};
const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
const tracer = provider.getTracer("support");

const client = new OpenAI({
  fetch: recordingFetch((record) => {
    logger.info({ llm: record }, "llm call");
    const startTime = new Date(record.time);
    tracer.startSpan("llm call", { startTime, attributes: spanAttributes(record) }).end();
  }),
  defaultHeaders: { "samebytes-session": "order-1042" },
});

logger.info("server started");
const { rule, tools } = JSON.parse(readFileSync("prompt.json", "utf8"));
await client.chat.completions.create({
  model: "gpt-4o",
  tools: tools.map((tool) => ({
    type: "function",
    function: { ...tool, parameters: { type: "object" } },
  })),
  messages: [
    { role: "system", content: rule.repeat(150) }, // long enough to be cached
    { role: "user", content: "Where is order 1042?" },
  ],
});
await provider.shutdown();
