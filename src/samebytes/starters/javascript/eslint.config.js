import js from "@eslint/js";

const globals = Object.fromEntries(
  "AbortController AbortSignal Blob Headers ReadableStream Request Response TransformStream URL fetch"
    .split(" ")
    .map((name) => [name, "readonly"]),
);

export default [js.configs.recommended, { languageOptions: { globals } }];
