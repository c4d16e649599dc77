// The outline: a body with its shape kept and its text replaced by keyed digests.
// Ids such as OUT-1 name the clauses of the samebytes spec.

import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";

import rfc8785 from "canonicalize";

import { Refusal, read } from "./llm-canonical.js";

const RULES = "outline/1";

// OUT-2: in these kinds, these members are opened as this.
// prettier-ignore
const OPENED = byPlace([
  ["request", "messages input contents", "[turn]"],
  ["request", "systemInstruction system_instruction", "turn"],
  ["request", "system", "[part]"],
  ["request", "toolConfig", "tool"],
  ["request", `reasoning text output_format response_format tool_choice thread prompt_cache_options
    generationConfig generation_config inferenceConfig additionalModelRequestFields`, "settings"],
  ["request settings", "thinking", "settings"],
  ["request turn", "output_config", "settings"],
  ["request turn tool", "tools functions tool_calls functionDeclarations function_declarations", "[tool]"],
  ["turn", "content parts", "[part]"],
  ["turn", "output", "[result]"],
  ["part", "content", "[result]"],
  ["part", "toolUse functionCall function_call", "tool"],
  ["part", "citations", "settings"],
  ["tool", "function toolSpec", "tool"],
  ["tool", "toolChoice", "settings"],
  ["settings", "format json_schema thinkingConfig thinking_config auto", "settings"],
  ["request turn part result tool", "cache_control prompt_cache_breakpoint cachePoint", "settings"],
]);
const RESULT_TYPES = ["text", "image", "input_text", "input_image"];

// OUT-3: in these kinds, these members are kept if they pass this test.
// prettier-ignore
const KEPT = byPlace([
  ["request", "model modelId", isString],
  ["turn", "role type", isString],
  ["part result tool", "type", isString],
  ["request settings", `temperature top_p top_k topP topK seed n frequency_penalty presence_penalty
    max_tokens max_completion_tokens max_output_tokens maxTokens maxOutputTokens budget_tokens
    thinkingBudget thinking_budget type mode ttl effort reasoning_effort verbosity service_tier
    speed tool_choice prompt_cache_retention`, isSetting],
]);
const WORDS =
  `none minimal low medium high xhigh max auto any required tool function enabled
  disabled adaptive text json_object json_schema ephemeral default implicit explicit in_memory
  standard fast flex priority create`.split(/\s+/);

export function outline(json, key) {
  return outlineOf(read(json), key);
}

/** The outline of a value that `read` gave. */
export function outlineOf(body, key) {
  if (!key || !key.isWellFormed()) {
    throw new Refusal(
      "invalid-key",
      "the key is empty, or has a lone surrogate",
    ); // OUT-6
  }
  const key_id = digest(rfc8785(RULES), key).slice(0, 8); // OUT-1
  return { rules: RULES, key_id, shape: shape(body, "request", key) };
}

function shape(value, kind, key) {
  if (kind?.startsWith("[")) {
    if (!Array.isArray(value) || !value.every(isObject))
      return stub(value, key);
    return value.map((element) => shape(element, kind.slice(1, -1), key));
  }
  if (!kind || !isObject(value)) return stub(value, key);
  if (kind === "result" && !RESULT_TYPES.includes(value.type))
    return stub(value, key);
  const members = Object.entries(value).map(([name, member]) => {
    const place = `${kind} ${name}`;
    const isKept =
      [null, true, false, ""].includes(member) || KEPT.get(place)?.(member);
    return [name, isKept ? member : shape(member, OPENED.get(place), key)];
  });
  return Object.fromEntries(members);
}

/** OUT-4 */
function stub(value, key) {
  const canonical = /** @type {string} */ (rfc8785(value));
  const start = `#${digest(canonical, key).slice(0, 16)}:${Buffer.byteLength(canonical)}`;
  if (typeof value === "object" && value !== null) {
    return `${start}:${digest(rfc8785(names(value)), key).slice(0, 8)}`;
  }
  const isBilling =
    isString(value) && value.startsWith("x-anthropic-billing-header:");
  return isBilling ? `${start}:billing` : start;
}

/** OUT-5 */
function names(value) {
  if (Array.isArray(value)) return value.flatMap(names);
  if (!isObject(value)) return [];
  const isDigits = (name) => /^[0-9]+$/.test(name);
  const all = Object.keys(value);
  const inOrder = [
    ...all.filter(isDigits).sort(),
    ...all.filter((name) => !isDigits(name)),
  ];
  return inOrder.flatMap((name) => [name, ...names(value[name])]);
}

/** A map from "KIND NAME" to the last column of each row. */
function byPlace(rows) {
  const table = new Map();
  for (const [kinds, members, rule] of rows) {
    for (const kind of kinds.split(" ")) {
      for (const name of members.split(/\s+/))
        table.set(`${kind} ${name}`, rule);
    }
  }
  return table;
}

function isSetting(value) {
  if (!isString(value)) return typeof value === "number";
  return WORDS.includes(value) || /^[0-9]{1,4}[smh]$/.test(value);
}

function isString(value) {
  return typeof value === "string";
}

const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const digest = (canonical, key) =>
  createHmac("sha256", key).update(canonical).digest("hex");
