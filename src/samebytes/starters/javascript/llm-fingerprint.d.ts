/** One piece of a prompt, with the name of what produced it. */
export interface Fragment {
  source: string;
  content: string;
}

/** The digest of one part of a prompt. */
export interface Link {
  name: string;
  digest: string;
}

/** Where two chains part, and how. */
export interface Divergence {
  index: number;
  category: string;
  kind: "changed" | "removed" | "added" | "moved";
}

/** A body with its shape kept and its text replaced by keyed digests. */
export interface Outline {
  rules: string;
  key_id: string;
  shape: unknown;
}

/** The input is invalid. The message never quotes it, so it is safe to log. */
export class Refusal extends Error {
  constructor(code: string, message: string);
  /** The spec's name for the reason, such as "lone-surrogate". */
  code: string;
}

/**
 * The RFC 8785 bytes of one JSON text.
 * @throws {Refusal}
 */
export function canonicalize(json: Uint8Array | string): Buffer;

/**
 * "sha256:" and the digest of the canonical bytes (FP-1).
 * @throws {Refusal}
 */
export function fingerprint(json: Uint8Array | string): string;

/**
 * The outline of one JSON text under a key.
 * @throws {Refusal}
 */
export function outline(json: Uint8Array | string, key: string): Outline;

/** `canonicalize` of the text that `JSON.stringify` writes. */
export function canonicalizeValue(value: unknown): Buffer;

/** `fingerprint` of the text that `JSON.stringify` writes. */
export function fingerprintValue(value: unknown): string;

/** `outline` of the text that `JSON.stringify` writes. */
export function outlineValue(value: unknown, key: string): Outline;

/**
 * A link for each category of the prompt, one for the tools, and one over them all.
 * @throws {Refusal}
 */
export function chain(
  fragments: readonly Fragment[],
  toolSerial?: string | null,
): Link[];

/** The name of a link that differs, comparing by name. "" is a name. */
export function invalidation(
  current: readonly Link[],
  previous?: readonly Link[] | null,
): string | null;

/** Where two chains part and how, comparing by position. */
export function divergence(
  current: readonly Link[],
  previous?: readonly Link[] | null,
): Divergence | null;
