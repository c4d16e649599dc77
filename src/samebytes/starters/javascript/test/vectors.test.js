import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import test from "node:test";

import {
  Refusal,
  canonicalize,
  chain,
  divergence,
  fingerprint,
  invalidation,
  outline,
  canonicalizeValue,
  fingerprintValue,
  outlineValue,
} from "../llm-fingerprint.js";

const path = (name) => new URL(`../${name}`, import.meta.url);
const json = (input) =>
  "json" in input
    ? Buffer.from(input.json)
    : Buffer.from(input.json_base64, "base64");

const operations = {
  canonicalize: (input) => canonicalize(json(input)),
  fingerprint: (input) => fingerprint(json(input)),
  chain: (input) => chain(input.fragments, input.tool_serial),
  invalidation: (input) => invalidation(input.current, input.previous),
  divergence: (input) => divergence(input.current, input.previous),
  outline: (input) => outline(json(input), input.key),
};

function loadCases() {
  const manifest = JSON.parse(readFileSync(path("vectors/manifest.json")));
  const files = { ...manifest.files, ...manifest.extra_files };
  return Object.entries(files).flatMap(([name, digest]) => {
    const bytes = readFileSync(path(`vectors/${name}`));
    const actual = createHash("sha256").update(bytes).digest("hex");
    assert.equal(actual, digest, `vectors/${name} does not match the manifest`);
    const { kind, vectors } = JSON.parse(bytes);
    if (!(name in manifest.files || kind in operations)) return []; // Extra files are optional.
    const ops = kind === "json" ? ["canonicalize", "fingerprint"] : [kind];
    return vectors.flatMap((vector) => ops.map((op) => ({ ...vector, op })));
  });
}

function loadKnownFailures() {
  const file = path("known-failures.txt");
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines
    .map((line) => line.split("#")[0].trim().replace(/\s+/g, " "))
    .filter(Boolean);
}

function verify({ op, input, expect }) {
  const run = () => operations[op](input);
  if ("refused" in expect) assert.throws(run, Refusal);
  else if (op === "canonicalize")
    assert.deepEqual(run(), Buffer.from(expect.canonical));
  else if (op === "fingerprint") assert.equal(run(), expect.fingerprint);
  else if (op === "outline")
    assert.equal(canonicalizeValue(run()).toString(), expect.outline);
  else assert.deepEqual(run(), expect.result);
}

const cases = loadCases();
const knownFailures = loadKnownFailures();
const names = (entry, { id, op }) => entry === id || entry === `${id} ${op}`;

for (const each of cases) {
  test(`${each.id} ${each.op}`, () => {
    if (knownFailures.some((entry) => names(entry, each))) {
      assert.throws(() => verify(each), Error, "a known failure passes");
    } else {
      verify(each);
    }
  });
}

test("each known failure names a vector", () => {
  const isUnknown = (entry) => !cases.some((each) => names(entry, each));
  assert.deepEqual(knownFailures.filter(isUnknown), []);
});

test("a string is read as its UTF-8", () => {
  assert.deepEqual(canonicalize('[ "é" ]'), Buffer.from('["é"]'));
});

test("a value is taken as JSON.stringify would send it", () => {
  const value = { top_p: undefined, day: new Date(0), bias: { 50256: -100 } };
  const sent = '{"day": "1970-01-01T00:00:00.000Z", "bias": {"50256": -100}}';
  assert.deepEqual(canonicalizeValue(value), canonicalize(sent));
  assert.equal(fingerprintValue(value), fingerprint(sent));
  assert.deepEqual(outlineValue(value, "key"), outline(sent, "key"));
  assert.throws(() => fingerprintValue(undefined), Refusal);
});

test("hostile nesting is refused", () => {
  const text = "[".repeat(100_000) + "]".repeat(100_000);
  assert.throws(() => canonicalize(text), Refusal);
});

test("lone surrogates that no vector can carry are refused", () => {
  const half = "\ud83d";
  assert.throws(() => canonicalize(`"${half}"`), Refusal);
  assert.throws(() => chain([{ source: `${half}::A`, content: "" }]), Refusal);
  assert.throws(() => chain([{ source: "A", content: half }]), Refusal);
  assert.throws(() => chain([], half), Refusal);
  assert.throws(() => outline("{}", half), Refusal);
});
