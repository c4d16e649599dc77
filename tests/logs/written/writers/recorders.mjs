// Sends the bodies of records.jsonl to a server on loopback, which gzips its replies.
import fs from "node:fs";
import http from "node:http";
import zlib from "node:zlib";

const records = fs.readFileSync("records.jsonl", "utf8").trim().split("\n").map(JSON.parse);
const server = http.createServer((request, response) => {
  const reply = zlib.gzipSync(JSON.stringify({ model: records[0].response_model, usage: records[0].usage }));
  response.writeHead(200, { "content-type": "application/json", "content-encoding": "gzip" });
  response.write(reply.subarray(0, 31));
  request.resume();
  setTimeout(() => response.end(reply.subarray(31)), 50);
});
await new Promise((done) => server.listen(0, "127.0.0.1", done));

async function send() {
  const url = `http://127.0.0.1:${server.address().port}/v1/chat/completions`;
  for (const { body } of records) {
    const options = { method: "POST", headers: { "content-type": "application/json" } };
    await new Promise((done) => http.request(url, options, (reply) => reply.resume().on("end", done)).end(body));
  }
}

if (process.argv[2] === "nock") {
  const { default: nock } = await import("nock");
  nock.recorder.rec({ output_objects: true, dont_print: true });
  await send();
  await new Promise((done) => setTimeout(done, 100));
  fs.writeFileSync("../nock.json", JSON.stringify(nock.recorder.play(), null, 4));
} else {
  const { Polly } = (await import("@pollyjs/core")).default;
  const polly = new Polly("shop", {
    mode: "record",
    adapters: [(await import("@pollyjs/adapter-node-http")).default],
    persister: (await import("@pollyjs/persister-fs")).default,
    persisterOptions: { fs: { recordingsDir: "polly" } },
  });
  await send();
  await polly.stop();
  fs.renameSync(`polly/${fs.readdirSync("polly")[0]}/recording.har`, "../polly.har");
  fs.rmSync("polly", { recursive: true });
}
process.exit();
