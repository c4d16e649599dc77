// The five operations of samebytes, as llm-fingerprint.d.ts describes them.
// Ids such as REF-1 name the clauses of its spec.

import { Buffer, isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { TextDecoder } from "node:util";

import rfc8785 from "canonicalize";

/** @import * as Types from "./llm-fingerprint.js" */

const MAX_DEPTH = 100; // RULE-4
const PREFIX = "prefix";
const TOOLS = "tool_schemas";
const [BACKSLASH, QUOTE, COLON] = Buffer.from('\\":');

export class Refusal extends Error {
  name = "Refusal";

  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @type {typeof Types.canonicalize} */
export function canonicalize(json) {
  const bytes = typeof json === "string" ? utf8(json) : json;
  if (!isUtf8(bytes))
    throw new Refusal("invalid-json", "the text is not UTF-8"); // REF-5
  const value = parse(new TextDecoder().decode(bytes));
  // REF-3: JSON.parse keeps one member for each name, so a repeat leaves it short.
  if (checkedMemberCount(value, 0) !== writtenMemberCount(bytes)) {
    throw new Refusal("duplicate-name", "an object repeats a name");
  }
  return Buffer.from(/** @type {string} */ (rfc8785(value)));
}

/** @type {typeof Types.fingerprint} */
export function fingerprint(json) {
  return `sha256:${sha256(canonicalize(json))}`;
}

/** @type {typeof Types.chain} */
export function chain(fragments, toolSerial = null) {
  const contents = new Map(); // CHAIN-3: an object would reorder names such as "2".
  for (const { source, content } of fragments) {
    const name = category(source);
    if (!contents.has(name)) contents.set(name, []);
    contents.get(name).push(content);
  }
  const links = Array.from(
    contents,
    ([name, texts]) => link(name, texts.join("\n\n")), // CHAIN-4
  );
  if (toolSerial !== null) links.push(link(TOOLS, toolSerial)); // CHAIN-5
  if (links.length === 0) return [];
  const digests = links.map(({ digest }) => digest);
  return [...links, link(PREFIX, digests.join(""))]; // CHAIN-6
}

/** @type {typeof Types.invalidation} */
export function invalidation(current, previous = null) {
  if (previous === null) return null; // INV-1
  const [now, before] = [parts(current), parts(previous)];
  const digests = new Map(before.map(({ name, digest }) => [name, digest]));
  const changed = now.find(({ name, digest }) => digests.get(name) !== digest);
  return (changed ?? firstAbsent(before, now))?.name ?? null; // INV-2 to INV-4
}

/** @type {typeof Types.divergence} */
export function divergence(current, previous = null) {
  if (previous === null) return null; // DIV-1
  const [now, before] = [parts(current), parts(previous)];
  const longer = now.length > before.length ? now : before;
  const index = longer.findIndex(
    (_, i) => now[i]?.digest !== before[i]?.digest, // DIV-2
  );
  if (index === -1) return null; // DIV-1

  const [c, p] = [now[index], before[index]];
  const found = (kind, { name }) => ({ index, category: name, kind });
  if (c && p && c.name === p.name) return found("changed", c); // DIV-3
  if (p && lacks(now, p)) return found("removed", p); // DIV-4
  if (c && lacks(before, c)) return found("added", c); // DIV-5
  if (!c) return found("removed", firstAbsent(before, now)); // DIV-6
  if (!p) return found("added", firstAbsent(now, before)); // DIV-7
  return found("moved", c); // DIV-8
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // REF-4. The parser's own message quotes the text, which is a prompt.
    throw new Refusal("invalid-json", "the text is not JSON");
  }
}

/** Counts the members of every object in a value, refusing what has no canonical form. */
function checkedMemberCount(value, depth) {
  if (typeof value === "string") wellFormed(value);
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new Refusal(
      "non-finite-number",
      "a number is too large for a double",
    ); // REF-2
  }
  if (typeof value !== "object" || value === null) return 0;
  if (depth === MAX_DEPTH) {
    throw new Refusal("too-deep", `nesting is deeper than ${MAX_DEPTH}`);
  }
  const names = Array.isArray(value) ? [] : Object.keys(value);
  names.forEach(wellFormed);
  return Object.values(value).reduce(
    (count, child) => count + checkedMemberCount(child, depth + 1),
    names.length,
  );
}

/** In valid JSON, each colon outside a string belongs to one member. */
function writtenMemberCount(bytes) {
  let count = 0;
  let inString = false;
  for (let i = 0; i < bytes.length; i++) {
    if (bytes[i] === BACKSLASH) i++;
    else if (bytes[i] === QUOTE) inString = !inString;
    else if (bytes[i] === COLON && !inString) count++;
  }
  return count;
}

function category(source) {
  const piece = wellFormed(source).split("::").findLast(Boolean) ?? ""; // CHAIN-1
  // CHAIN-2: on a whole word, toLowerCase would write a final sigma.
  const name = Array.from(piece, (char) => char.toLowerCase()).join("");
  if (name === PREFIX || name === TOOLS) {
    throw new Refusal("reserved-category", `the category ${name} is reserved`); // CHAIN-7
  }
  return name;
}

// REF-1 and CHAIN-7. Left alone, Node would encode a lone surrogate as U+FFFD.
function wellFormed(text) {
  if (!text.isWellFormed())
    throw new Refusal("lone-surrogate", "a string has a lone surrogate");
  return text;
}

const utf8 = (text) => Buffer.from(wellFormed(text));
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const link = (name, text) => ({ name, digest: sha256(utf8(text)) });
const parts = (links) => links.filter(({ name }) => name !== PREFIX);
const lacks = (links, { name }) => links.every((each) => each.name !== name);
const firstAbsent = (links, other) => links.find((each) => lacks(other, each));
