// The prefix chain, and the two ways to compare chains.

import { Refusal, sha256, utf8, wellFormed } from "./llm-canonical.js";

/** @import * as Types from "./llm-fingerprint.js" */

const PREFIX = "prefix";
const TOOLS = "tool_schemas";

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

function category(source) {
  const piece = wellFormed(source).split("::").findLast(Boolean) ?? ""; // CHAIN-1
  // CHAIN-2: on a whole word, toLowerCase would write a final sigma.
  const name = Array.from(piece, (char) => char.toLowerCase()).join("");
  if (name === PREFIX || name === TOOLS) {
    throw new Refusal("reserved-category", `the category ${name} is reserved`); // CHAIN-7
  }
  return name;
}

const link = (name, text) => ({ name, digest: sha256(utf8(text)) });
const parts = (links) => links.filter(({ name }) => name !== PREFIX);
const lacks = (links, { name }) => links.every((each) => each.name !== name);
const firstAbsent = (links, other) => links.find((each) => lacks(other, each));
