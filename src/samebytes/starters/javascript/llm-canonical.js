// The canonical form, and the fingerprint. Ids such as REF-1 name the clauses of the samebytes spec.

import { Buffer, isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { TextDecoder } from "node:util";

import rfc8785 from "canonicalize";

const MAX_DEPTH = 100; // RULE-4
const [BACKSLASH, QUOTE, COLON] = Buffer.from('\\":');

export class Refusal extends Error {
  name = "Refusal";

  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const canonicalize = (json) => write(read(json));
export const fingerprint = (json) => fingerprintOf(read(json));

/** The fingerprint of a value that `read` gave. */
export const fingerprintOf = (value) => `sha256:${sha256(write(value))}`;

/** The value of a text that has a canonical form. */
export function read(json) {
  const bytes = typeof json === "string" ? utf8(json) : json;
  if (!isUtf8(bytes))
    throw new Refusal("invalid-json", "the text is not UTF-8"); // REF-5
  const value = parse(new TextDecoder().decode(bytes));
  // REF-3: JSON.parse keeps one member for each name, so a repeat leaves it short.
  if (checkedMemberCount(value, 0) !== writtenMemberCount(bytes)) {
    throw new Refusal("duplicate-name", "an object repeats a name");
  }
  return value;
}

const write = (value) => Buffer.from(/** @type {string} */ (rfc8785(value)));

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

// REF-1 and CHAIN-7. Left alone, Node would encode a lone surrogate as U+FFFD.
export function wellFormed(text) {
  if (!text.isWellFormed())
    throw new Refusal("lone-surrogate", "a string has a lone surrogate");
  return text;
}

export const utf8 = (text) => Buffer.from(wellFormed(text));
export const sha256 = (bytes) =>
  createHash("sha256").update(bytes).digest("hex");
