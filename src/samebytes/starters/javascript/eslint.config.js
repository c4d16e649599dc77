import js from "@eslint/js";

const globals = Object.fromEntries(
  "AbortController Blob Headers ReadableStream Request Response URL fetch"
    .split(" ")
    .map((name) => [name, "readonly"]),
);

export default [js.configs.recommended, { languageOptions: { globals } }];
