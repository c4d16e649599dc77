// The operations of samebytes, as llm-fingerprint.d.ts describes them.

import { Refusal, canonicalize, fingerprint } from "./llm-canonical.js";
import { outline } from "./llm-outline.js";

export { chain, divergence, invalidation } from "./llm-chains.js";
export { Refusal, canonicalize, fingerprint, outline };

export const canonicalizeValue = (value) => canonicalize(textOf(value));
export const fingerprintValue = (value) => fingerprint(textOf(value));
export const outlineValue = (value, key) => outline(textOf(value), key);

// JSON.stringify writes nothing for undefined, and the empty text is refused.
const textOf = (value) => JSON.stringify(value) ?? "";
