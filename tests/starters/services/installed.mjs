// Uses the installed package: prints the record of its argument, and a value's fingerprint.

import { fingerprintValue } from "llm-fingerprint";
import { recordingFetch } from "llm-fingerprint/record";

const log = (record) => console.log(JSON.stringify(record));
const send = recordingFetch(log, async () => new Response());
const headers = { "content-type": "application/json" };
await send("http://localhost/", { method: "POST", headers, body: process.argv[2] });
console.log(fingerprintValue({ n: 1, model: "m" }));
