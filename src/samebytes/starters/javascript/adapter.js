// Speaks the samebytes adapter protocol: one JSON request a line in, one answer a line out.

import { Buffer } from "node:buffer";
import { stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

import {
  Refusal,
  canonicalize,
  chain,
  divergence,
  fingerprint,
  invalidation,
  outline,
} from "./llm-fingerprint.js";

const json = (request) => Buffer.from(request.json_base64, "base64");

const operations = {
  canonicalize: (request) => canonicalize(json(request)).toString("base64"),
  fingerprint: (request) => fingerprint(json(request)),
  chain: (request) => chain(request.fragments, request.tool_serial),
  invalidation: (request) => invalidation(request.current, request.previous),
  divergence: (request) => divergence(request.current, request.previous),
  outline: (request) => outline(json(request), request.key),
};

function perform(request) {
  if (request.op === "hello") {
    const ops = Object.keys(operations);
    return { protocol: 1, name: "javascript-starter", ops };
  }
  if (!Object.hasOwn(operations, request.op)) {
    throw new Error(`unknown operation: ${request.op}`);
  }
  return operations[request.op](request);
}

async function answer(line) {
  let id = null;
  try {
    const request = JSON.parse(line);
    id = request.id;
    return { id, result: await perform(request) };
  } catch (error) {
    if (error instanceof Refusal) return { id, refused: error.message };
    return { id, error: String(error) };
  }
}

for await (const line of createInterface({ input: stdin })) {
  if (line.trim()) stdout.write(`${JSON.stringify(await answer(line))}\n`);
}
