// See ../hooks.py.

import { readFileSync } from "node:fs";

import { recordingFetch } from "./llm-record.js";

const [calls, body] = [Number(process.argv[2]), readFileSync(process.argv[3], "utf8")];
const headers = { "content-type": "application/json" };
const plain = async () => new Response('{"model":"m","usage":{"input_tokens":1}}', { headers });

async function seconds(send) {
  const start = process.cpuUsage();
  for (let i = 0; i < calls; i++) {
    await (await send("http://localhost/v1/messages", { method: "POST", headers, body })).text();
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

const hooked = recordingFetch(JSON.stringify, plain);
for (let round = 0; round < 10; round++) {
  console.log((await seconds(hooked)) - (await seconds(plain)));
}
