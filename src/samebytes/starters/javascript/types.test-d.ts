// Never run: tsc checks that TypeScript can use the modules, and cannot misuse them.

import { chain, divergence, fingerprint, outlineValue } from "llm-fingerprint";
import { recordingFetch } from "llm-fingerprint/record";

const links = chain([{ source: "System", content: "Be brief." }]);
divergence(links, null)?.index satisfies number | undefined;
recordingFetch((record) => record.request_fp?.length) satisfies typeof fetch;

outlineValue({ model: "m" }, "key").key_id satisfies string;

// @ts-expect-error An object goes to fingerprintValue.
fingerprint({ model: "m" });

// @ts-expect-error A body may have no fingerprint.
recordingFetch((record) => record.request_fp.length);
