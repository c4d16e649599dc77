// Never run: tsc checks that TypeScript can use the modules, and cannot misuse them.

import { chain, divergence, fingerprint } from "llm-fingerprint";
import { recordingFetch } from "llm-fingerprint/record";

const links = chain([{ source: "System", content: "Be brief." }]);
divergence(links, null)?.index satisfies number | undefined;
recordingFetch((record) => record.request_fp?.length) satisfies typeof fetch;

// @ts-expect-error An object is not what was sent.
fingerprint({ model: "m" });

// @ts-expect-error A body may have no fingerprint.
recordingFetch((record) => record.request_fp.length);
