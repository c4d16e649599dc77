// An adapter for `fingerprint`, right in all but the mistake that its argument names.

const { createHash } = require("node:crypto");
const { createInterface } = require("node:readline");

const [mistake, target] = process.argv.slice(2);

// `body += chunk` decodes each of a stream's chunks alone.
function decode(bytes) {
  const size = mistake === "joins-chunks" ? Number(target) : bytes.length;
  let body = "";
  for (let at = 0; at < bytes.length; at += size) body += bytes.subarray(at, at + size);
  return body;
}

function tidy(name, value) {
  if (typeof value !== "string") return value;
  if (mistake === "clips") return [...value].slice(0, Number(target)).join("");
  if (mistake === "elides-data-urls" && value.length > Number(target)) {
    return value.replace(/^data:.*/, "data:...");
  }
  return mistake === "lower-cases" && name === target ? value.toLowerCase() : value;
}

function write(value) {
  if (Array.isArray(value)) return `[${value.map(write)}]`;
  if (typeof value === "object" && value !== null) {
    const names = Object.keys(value).filter((name) => mistake !== "drops" || name !== target);
    return `{${names.sort().map((name) => `${write(name)}:${write(tidy(name, value[name]))}`)}}`;
  }
  const sound = typeof value === "string" ? value.isWellFormed() : Math.abs(value) !== Infinity;
  if (!sound) throw new RangeError("it has no canonical form");
  return JSON.stringify(value);
}

function answer({ op, json_base64 }) {
  if (op === "hello") return { result: { protocol: 1, name: "mistaken", ops: ["fingerprint"] } };
  try {
    const canonical = write(JSON.parse(decode(Buffer.from(json_base64, "base64"))));
    return { result: `sha256:${createHash("sha256").update(canonical).digest("hex")}` };
  } catch (error) {
    return { refused: error.message };
  }
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }));
});
