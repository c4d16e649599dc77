import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import process from "node:process";
import { buffer } from "node:stream/consumers";
import test from "node:test";
import { promisify } from "node:util";

import { fingerprint, outline } from "../llm-fingerprint.js";
import { recordingFetch, spanAttributes } from "../llm-record.js";

delete process.env.SAMEBYTES_KEY;

const BODY = '{"model": "asked", "temperature": 1.0, "input": "secret é"}';
const JSON_TYPE = { "content-type": "application/json; charset=utf-8" };
const STREAM_TYPE = { "content-type": "text/event-stream" };
const POST = { method: "POST", headers: JSON_TYPE, body: BODY };
const REPLY = '{"model": "answered", "usage": {"input_tokens": 3}}';
const FIRST = 'data: {"message": {"model": "first", "usage": {"in": 3}}}\n\n';

const plain = (response) => response.writeHead(200, JSON_TYPE).end(REPLY);
const endless = (response) => response.writeHead(200, STREAM_TYPE).write(FIRST);

/** A server on loopback, what it saw, and a recording fetch. */
async function setUp(t, respond) {
  const [bodies, responses, records] = [[], [], []];
  const server = createServer(async (request, response) => {
    bodies.push(await buffer(request).catch(() => null)); // Null if it is aborted.
    responses.push(response);
    respond(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/v1/messages`;
  const send = recordingFetch((r) =>
    records.push(JSON.parse(JSON.stringify(r))),
  );
  return { url, send, bodies, responses, records };
}

/** The records of a reply that comes whole, and of one that comes a byte at a time. */
async function recordsOf(path, type, bytes) {
  const records = [];
  for (const chunks of [
    [bytes],
    Array.from(bytes, (byte) => Buffer.of(byte)),
  ]) {
    const headers = { "content-type": type };
    const reply = async () =>
      new Response(ReadableStream.from(chunks), { headers });
    const send = recordingFetch((record) => records.push(record), reply);
    await (
      await send(`http://localhost${path}`, { ...POST, body: "{}" })
    ).text();
  }
  assert.equal(records.length, 2);
  return records;
}

test("a call has one record, and its response is whole", async (t) => {
  const { url, send, records } = await setUp(t, plain);
  const headers = {
    ...JSON_TYPE,
    authorization: "secret",
    "samebytes-template-version": "support@12",
    "samebytes-case": "refund",
    "samebytes-session": "s1",
    "x-stainless-retry-count": "1",
  };
  const response = await send(`${url}?key=secret`, { ...POST, headers });
  assert.equal(response.url, `${url}?key=secret`);
  assert.equal(response.headers.get("content-type"), JSON_TYPE["content-type"]);
  assert.equal(await response.text(), REPLY);
  assert.deepEqual(records, [
    {
      request_fp: fingerprint(BODY),
      template_version: "support@12",
      requested_model: "asked",
      response_model: "answered",
      time: new Date(records[0].time).toISOString(),
      url,
      case: "refund",
      session: "s1",
      attempt: 2,
      status: 200,
      usage: { input_tokens: 3 },
    },
  ]);
});

test("a record has an outline if there is a key", async (t) => {
  const { url } = await setUp(t, plain);
  const outlines = [];
  const call = async (options) => {
    const sink = (record) => outlines.push(record.outline);
    await (await recordingFetch(sink, fetch, options)(url, POST)).text();
  };
  await call();
  process.env.SAMEBYTES_KEY = "set";
  t.after(() => delete process.env.SAMEBYTES_KEY);
  await call();
  await call({ key: "given" });
  assert.deepEqual(outlines, [
    undefined,
    outline(BODY, "set"),
    outline(BODY, "given"),
  ]);
});

test("span attributes are text and numbers", () => {
  const record = {
    request_fp: null,
    case: undefined,
    status: 200,
    usage: { in: 3 },
  };
  assert.deepEqual(spanAttributes(record), {
    "samebytes.status": 200,
    "samebytes.usage": '{"in":3}',
  });
});

const requests = {
  bytes: (url) => [new URL(url), { ...POST, body: Buffer.from(BODY) }],
  "a Blob": (url) => [url, { ...POST, body: new Blob([BODY]) }],
  "a Blob that has the type": (url) => [
    url,
    { method: "POST", body: new Blob([BODY], { type: "application/json" }) },
  ],
  "a Request": (url) => [new Request(url, POST)],
  "a Request with another body": (url) => [
    new Request(url, POST),
    { body: "[]" },
  ],
  "a string that fetch repairs": (url) => [url, { ...POST, body: '"\ud83d"' }],
};
for (const [name, request] of Object.entries(requests)) {
  test(`the fingerprint is of what was sent, given ${name}`, async (t) => {
    const { url, send, bodies, records } = await setUp(t, plain);
    await (await send(...request(url))).text();
    assert.deepEqual(
      records.map((record) => record.request_fp),
      [fingerprint(bodies[0])],
    );
  });
}

test("headers that can be read only once reach the server", async (t) => {
  const { url, send, responses, records } = await setUp(t, plain);
  const headers = new Map(Object.entries({ ...JSON_TYPE, authorization: "k" }));
  await (await send(url, { ...POST, headers: headers.entries() })).text();
  assert.equal(responses[0].req.headers.authorization, "k");
  assert.equal(records.length, 1);
});

test("a clone of the response knows where it came from", async (t) => {
  const { url, send, records } = await setUp(t, (response) =>
    response.req.url.endsWith("/moved")
      ? plain(response)
      : response.writeHead(307, { location: "/moved" }).end(),
  );
  const clone = (await send(url, POST)).clone().clone();
  assert.deepEqual(
    [clone.url, clone.redirected],
    [new URL("/moved", url).href, true],
  );
  assert.equal(await clone.text(), REPLY);
  assert.equal(records.length, 1);
});

test(
  "a call whose body stalls can be aborted",
  { timeout: 60_000 },
  async (t) => {
    const { url, send } = await setUp(t, plain);
    const body = new ReadableStream({
      start: (stream) => stream.enqueue(Buffer.from("{")),
    });
    const signal = AbortSignal.timeout(20);
    const request = new Request(url, { ...POST, body, duplex: "half", signal });
    await assert.rejects(send(request), { name: "TimeoutError" });
  },
);

for (const end of ["\n", "\r", "\r\n"]) {
  test(`events are read by the standard, with ${JSON.stringify(end)}`, async () => {
    const lines = [
      '\ufeffdata: {"model":',
      ": a comment",
      'data: "m", "text": "\\ud83e"}',
      "",
      'data:{"usage": {"in": 3}}',
      "",
    ];
    const bytes = Buffer.from(lines.join(end) + end);
    for (const record of await recordsOf("/", "text/event-stream", bytes)) {
      assert.deepEqual([record.response_model, record.usage], ["m", { in: 3 }]);
    }
  });
}

const frame = (text) =>
  Buffer.from(
    `\0\0\0${String.fromCharCode(text.length + 23)}\0\0\0\x07sum.headers${text}sum.`,
  );
const wrapped = Buffer.from('{"message": {"model": "served"}}').toString(
  "base64",
);
const providers = {
  Gemini: [
    "/models/a:0:streamGenerateContent",
    "application/json",
    Buffer.from('[{"modelVersion": "served"}, {"usageMetadata": {"in": 3}}]'),
  ],
  Bedrock: [
    "/model/a%3A0/converse-stream",
    "application/vnd.amazon.eventstream",
    Buffer.concat(
      [`{"bytes": "${wrapped}"}`, '{"usage": {"in": 3}}'].map(frame),
    ),
  ],
};
for (const [name, [path, type, bytes]] of Object.entries(providers)) {
  test(`${name} is read`, async () => {
    for (const record of await recordsOf(path, type, bytes)) {
      assert.deepEqual(
        [record.requested_model, record.response_model, record.usage],
        ["a:0", "served", { in: 3 }],
      );
    }
  });
}

test("a stream is passed on as it comes", async (t) => {
  const { url, send, responses, records } = await setUp(t, endless);
  const reader = (await send(url, POST)).body.getReader({ mode: "byob" });
  const next = async () => (await reader.read(new Uint8Array(999))).value;
  assert.equal(Buffer.from(await next()).toString(), FIRST);
  const rest =
    'event: x\r\ndata:{"content_block":{"type":"fallback","to":{"model":"é"}}}\r\n\r\n' +
    'data: {"usage": {"in": null, "out": 5}}\n\ndata: [DONE]\n\n';
  for (const byte of Buffer.from(rest)) {
    responses[0].write(Uint8Array.of(byte));
    assert.deepEqual(await next(), Uint8Array.of(byte));
  }
  assert.deepEqual(records, []);
  responses[0].end();
  assert.equal((await next()).length, 0);
  assert.deepEqual(
    records.map((record) => [record.response_model, record.usage]),
    [["é", { in: 3, out: 5 }]],
  );
});

const endings = {
  cancelled: ({ reader }) => reader.cancel(),
  aborted: ({ controller }) => controller.abort(),
  "cut off": ({ reader, upstream }) => {
    upstream.destroy();
    return assert.rejects(reader.read(), TypeError);
  },
};
for (const [name, end] of Object.entries(endings)) {
  test(`a stream that is ${name} is closed, and recorded once`, async (t) => {
    const { url, send, responses, records } = await setUp(t, endless);
    const controller = new AbortController();
    const response = await send(url, { ...POST, signal: controller.signal });
    const [reader, upstream] = [response.body.getReader(), responses[0]];
    await reader.read();
    await Promise.all([
      once(upstream, "close"),
      end({ reader, controller, upstream }),
    ]);
    assert.deepEqual(
      records.map((record) => record.response_model),
      ["first"],
    );
  });
}

const neglect = {
  exit: "process.exit()",
  collection: `while (!logged) await new Promise((go) => setTimeout(go, 10, gc()));`,
};
for (const [name, ending] of Object.entries(neglect)) {
  test(`a response that nobody reads is recorded at ${name}`, async (t) => {
    const { url } = await setUp(t, endless);
    const program = `
      import { recordingFetch } from "${new URL("../llm-record.js", import.meta.url)}";
      let logged;
      const send = recordingFetch((record) => console.log((logged = \`\${record.status}\`)));
      await (async () => void (await send("${url}", ${JSON.stringify(POST)})))();
      ${ending}`;
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ["--expose-gc", "--input-type=module", "--eval", program],
      { timeout: 60_000 },
    );
    assert.equal(stdout, "200\n");
  });
}

for (const status of [204, 429, 999]) {
  test(`status ${status} is passed on and recorded`, async (t) => {
    const respond = (response) => response.writeHead(status).end("<html>");
    const { url, send, records } = await setUp(t, respond);
    const response = await send(url, POST);
    assert.equal(await response.text(), status === 204 ? "" : "<html>");
    assert.deepEqual([response.status, records[0].status], [status, status]);
  });
}

test("a call with no response fails as it would, and is recorded", async (t) => {
  const { url, send, records } = await setUp(t, (each) => each.destroy());
  await assert.rejects(send(url, POST), { message: "fetch failed" });
  assert.deepEqual(
    records.map((record) => [record.request_fp, record.status]),
    [[fingerprint(BODY), undefined]],
  );
});

test("a prompt cut inside an emoji is sent, and leaves a trace", async (t) => {
  const { url, send, bodies, records } = await setUp(t, plain);
  const body = JSON.stringify({ model: "m", input: "secret🦊".slice(0, -1) });
  assert.equal(await (await send(url, { ...POST, body })).text(), REPLY);
  assert.equal(bodies[0].toString(), body);
  const [{ request_fp, refused, requested_model }] = records;
  assert.deepEqual(
    [request_fp, refused, requested_model],
    [null, "lone-surrogate", "m"],
  );
});

const brokenSinks = {
  throws: () => assert.fail("secret"),
  rejects: async () => assert.fail("secret"),
};
for (const [name, sink] of Object.entries(brokenSinks)) {
  test(`a sink that ${name} is a warning`, async (t) => {
    const { url } = await setUp(t, plain);
    const warning = once(process, "warning");
    assert.equal(await (await recordingFetch(sink)(url, POST)).text(), REPLY);
    assert.equal((await warning)[0].message, "recording failed: ERR_ASSERTION");
  });
}

test("a one-time stream is sent whole, with a warning", async (t) => {
  const { url, send, bodies } = await setUp(t, plain);
  const warning = once(process, "warning");
  await send(url, { ...POST, body: new Blob([BODY]).stream(), duplex: "half" });
  assert.equal(bodies[0].toString(), BODY);
  assert.match((await warning)[0].message, /one-time stream/);
});

test("listings and uploads are left alone", async (t) => {
  const { url, send, records } = await setUp(t, plain);
  await (await send(url, { headers: JSON_TYPE })).text();
  await (await send(url, { method: "POST", body: new Blob([BODY]) })).text();
  assert.deepEqual(records, []);
});
