// Writes records.jsonl through Node's loggers and OpenTelemetry's exporters.
import fs from "node:fs";
import { JsonLogsSerializer, JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import pino from "pino";
import winston from "winston";

const records = fs.readFileSync("records.jsonl", "utf8").trim().split("\n").map(JSON.parse);
const file = (name) => pino.destination({ dest: `../${name}`, append: false, sync: true });

for (const [name, fields] of Object.entries({
  "pino-spread.log": (record) => record,
  "pino-nested.log": (record) => ({ llm: { call: record } }),
})) {
  const log = pino({ base: { pid: 1, hostname: "shop" } }, file(name));
  log.info("server started");
  log.info({ model: "gpt-4o" }, "chose a model");
  for (const record of records) {
    log.info({ req: { url: "/ask", body: { question: "open?" } }, body: "thanks" }, "request");
    log.info(fields(record), "llm call");
  }
}

const { combine, colorize, simple } = winston.format;
const text = winston.createLogger({
  format: combine(colorize(), simple()),
  transports: new winston.transports.File({ filename: "../winston.log", options: { flags: "w" } }),
});
text.info("server started on {port}");
for (const record of records) text.info("llm call", record);

const attributes = (record) =>
  Object.fromEntries(
    Object.entries(record).map(([name, value]) => [
      `samebytes.${name}`,
      typeof value === "object" ? JSON.stringify(value) : value,
    ]),
  );
const spans = new InMemorySpanExporter();
const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).getTracer("shop");
tracer.startSpan("GET /ask").end();
for (const record of records) tracer.startSpan("chat", { attributes: attributes(record) }).end();
const [other, first, second] = spans.getFinishedSpans();
const line = (bytes) => `${Buffer.from(bytes)}\n`;
fs.writeFileSync(
  "../otlp-spans.jsonl",
  [[other], [other, first, second]].map((batch) => line(JsonTraceSerializer.serializeRequest(batch))).join(""),
);

const logs = new InMemoryLogRecordExporter();
const logger = new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter: logs })] }).getLogger("shop");
logger.emit({ body: "server started" });
for (const record of records) logger.emit({ body: "llm call", attributes: record });
await new Promise((done) => setTimeout(done, 100));
fs.writeFileSync("../otlp-logs.jsonl", line(JsonLogsSerializer.serializeRequest(logs.getFinishedLogRecords())));
