// Times canonicalize with SHA-256. The protocol is in ../../text_peers.py.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import canonicalize from "canonicalize";

for await (const line of createInterface({ input: process.stdin })) {
  const [path, calls] = line.split(" ");
  const text = readFileSync(path);
  let digest;
  const start = process.hrtime.bigint();
  for (let call = 0; call < Number(calls); call++) {
    digest = createHash("sha256").update(canonicalize(JSON.parse(text.toString()))).digest("hex");
  }
  console.log(`${process.hrtime.bigint() - start} ${digest}`);
}
