//! Speaks the samebytes protocol on standard input and output.

use std::error::Error;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use llm_fingerprint::{Fragment, Link, Refusal};
use llm_fingerprint::{canonicalize, chain, divergence, fingerprint, invalidation};
use serde::Deserialize;
use serde_json::{Value, json};

const OPS: &[&str] = &[
    "canonicalize",
    "fingerprint",
    "chain",
    "invalidation",
    "divergence",
];

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Request {
    Hello,
    Canonicalize {
        json_base64: String,
    },
    Fingerprint {
        json_base64: String,
    },
    Chain {
        fragments: Vec<Fragment>,
        tool_serial: Option<String>,
    },
    Invalidation {
        current: Vec<Link>,
        previous: Option<Vec<Link>>,
    },
    Divergence {
        current: Vec<Link>,
        previous: Option<Vec<Link>>,
    },
}

fn perform(message: &Value) -> Result<Value, Box<dyn Error>> {
    Ok(match Request::deserialize(message)? {
        Request::Hello => json!({"protocol": 1, "name": "starter-rust", "ops": OPS}),
        Request::Canonicalize { json_base64 } => {
            json!(BASE64.encode(canonicalize(&BASE64.decode(json_base64)?)?))
        }
        Request::Fingerprint { json_base64 } => json!(fingerprint(&BASE64.decode(json_base64)?)?),
        Request::Chain {
            fragments,
            tool_serial,
        } => json!(chain(&fragments, tool_serial.as_deref())?),
        Request::Invalidation { current, previous } => {
            json!(invalidation(&current, previous.as_deref()))
        }
        Request::Divergence { current, previous } => {
            json!(divergence(&current, previous.as_deref()))
        }
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut output = io::stdout().lock();
    for line in io::stdin().lines() {
        let message: Value = serde_json::from_str(&line?)?;
        let id = &message["id"];
        let answer = match perform(&message) {
            Ok(result) => json!({"id": id, "result": result}),
            Err(error) if error.is::<Refusal>() => json!({"id": id, "refused": error.to_string()}),
            Err(error) => json!({"id": id, "error": error.to_string()}),
        };
        writeln!(output, "{answer}")?;
        output.flush()?;
    }
    Ok(())
}
