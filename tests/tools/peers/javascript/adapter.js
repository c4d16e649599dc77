// An adapter for the npm package that the first argument names.

import { Buffer } from "node:buffer";
import { argv, stdin, stdout } from "node:process";
import { createInterface } from "node:readline";

const name = argv[2];
const library = await import(name);
const canonicalize = library.canonicalize ?? library.default;

function answer(request) {
  if (request.op === "hello") {
    return { result: { protocol: 1, name, ops: ["canonicalize"] } };
  }
  const text = Buffer.from(request.json_base64, "base64").toString();
  let canonical;
  try {
    canonical = canonicalize(JSON.parse(text));
  } catch (error) {
    return { refused: String(error).toWellFormed() };
  }
  return { result: Buffer.from(canonical).toString("base64") };
}

for await (const line of createInterface({ input: stdin })) {
  const request = JSON.parse(line);
  stdout.write(`${JSON.stringify({ id: request.id, ...answer(request) })}\n`);
}
