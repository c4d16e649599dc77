"""The step from canonical bytes to a fingerprint."""

import base64
import hashlib
import json

from samebytes.faults.entries.fault import Change, Fault, replace, wrap

_SHA256 = {"Any": "Use SHA-256."}
_PADDED = "Write each byte of the digest as two hex digits."
_ONCE = {"Any": "Hash the canonical bytes themselves, once."}


def _algorithm(name: str) -> Change:
    return replace(
        "algorithm", lambda data: hashlib.new(name, data, usedforsecurity=False).digest()
    )


def _hex_digits(count: str) -> str:
    return f"(^|[:-])[0-9a-fA-F]{{{count}}}$"


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


ENTRIES = [
    Fault(
        "hash-without-prefix",
        "FP-1",
        "The hash has no sha256: before it.",
        replace("label", lambda _: ""),
        {"Any": "Put `sha256:` before the hex digits."},
        sign="^(?!(sha|SHA)-?256[:-])[^:]+$",
        origin="sha256sum",
    ),
    Fault(
        "hash-prefix-with-hyphen",
        "FP-1",
        "The hash begins sha256- and not sha256:.",
        replace("label", lambda _: "sha256-"),
        {"Any": "Write a colon."},
        sign="^sha256-",
    ),
    Fault(
        "hash-prefix-upper-case",
        "FP-1",
        "The hash begins SHA256: and not sha256:.",
        replace("label", lambda _: "SHA256:"),
        {"Any": "Write the prefix in lower case."},
        sign="^SHA256:",
    ),
    Fault(
        "hash-upper-case",
        "FP-1",
        "The hash's hex digits are upper case.",
        wrap("hash_text", lambda _, text: text.upper()),
        {
            "Any": "Write lower-case hex.",
            "C#": "Use `Convert.ToHexStringLower`, which needs .NET 9.",
        },
        sign="(^|[:-])[0-9]*[A-F][0-9A-F]*$",
        origin=".NET's Convert.ToHexString",
    ),
    Fault(
        "hash-in-base64",
        "FP-1",
        "The hash is written in base64, not hex.",
        replace("hash_text", lambda digest: base64.b64encode(digest).decode()),
        {"Any": "Write the digest as 64 hex digits."},
        sign="=$",
    ),
    Fault(
        "hash-drops-leading-zeros",
        "FP-1",
        "The hash loses its leading zeros.",
        replace("hash_text", lambda digest: digest.hex().lstrip("0")),
        {"Any": _PADDED, "Java": "Use `HexFormat.of().formatHex`, not `BigInteger.toString(16)`."},
        sign=_hex_digits("56,63"),
        origin="Java's BigInteger",
    ),
    Fault(
        "hash-bytes-unpadded",
        "FP-1",
        "Bytes of the hash below 0x10 are written with one hex digit.",
        replace("hash_text", lambda digest: "".join(f"{byte:x}" for byte in digest)),
        {"Any": _PADDED, "JavaScript": 'Add `.padStart(2, "0")`.'},
        sign=_hex_digits("41,63"),
    ),
    Fault(
        "hash-cut-to-16",
        "FP-1",
        "The hash is cut to 16 hex digits.",
        wrap("hash_text", lambda _, text: text[:16]),
        {"Any": "Keep all 64 digits."},
        sign=_hex_digits("16"),
    ),
    Fault(
        "hash-keeps-file-name",
        "FP-1",
        "The hash is followed by the two spaces and hyphen that sha256sum prints.",
        wrap("hash_text", lambda _, text: f"{text}  -"),
        {"Any": "Keep only the 64 digits.", "Shell": "Pipe through `cut -c1-64`."},
        sign="  -$",
        origin="sha256sum",
    ),
    Fault(
        "hashes-raw-input",
        "FP-1",
        "The input is hashed as it came, without being canonicalized.",
        replace("hashes_input", lambda _: True),
        {"Any": "Parse and canonicalize the body, and hash the result."},
    ),
    Fault(
        "hashes-quoted-text",
        "FP-1",
        "The canonical text is encoded again as a JSON string before it is hashed.",
        wrap("hashed", lambda _, data: json.dumps(_text(data), ensure_ascii=False).encode()),
        _ONCE,
    ),
    Fault(
        "hashes-utf-16",
        "FP-1",
        "The canonical text is hashed as UTF-16, not UTF-8.",
        wrap("hashed", lambda _, data: _text(data).encode("utf-16-le")),
        {
            "Any": "Encode the text as UTF-8 before you hash it.",
            "C#": "Use `Encoding.UTF8`, not `Encoding.Unicode`.",
        },
    ),
    Fault(
        "hashes-twice",
        "FP-1",
        "The hash's hex digits are hashed again.",
        wrap("hashed", lambda _, data: hashlib.sha256(data).hexdigest().encode()),
        _ONCE,
    ),
    Fault(
        "hash-is-md5",
        "FP-1",
        "The hash is MD5, not SHA-256.",
        _algorithm("md5"),
        _SHA256,
        sign=_hex_digits("32"),
    ),
    Fault(
        "hash-is-sha1",
        "FP-1",
        "The hash is SHA-1, not SHA-256.",
        _algorithm("sha1"),
        _SHA256,
        sign=_hex_digits("40"),
    ),
    Fault(
        "hash-is-sha512",
        "FP-1",
        "The hash is SHA-512, not SHA-256.",
        _algorithm("sha512"),
        _SHA256,
        sign=_hex_digits("128"),
    ),
    Fault(
        "hash-is-sha3",
        "FP-1",
        "The hash is SHA3-256, not SHA-256.",
        _algorithm("sha3_256"),
        _SHA256,
    ),
]
