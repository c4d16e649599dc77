//! Runs every vector in vectors/.

use std::collections::BTreeSet;
use std::{fs, io};

use base64::prelude::{BASE64_STANDARD as BASE64, Engine};
use llm_fingerprint::{Fragment, Link, Refusal};
use llm_fingerprint::{canonicalize, chain, divergence, fingerprint, invalidation};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

#[derive(Deserialize)]
struct Group {
    kind: String,
    vectors: Vec<Vector>,
}

#[derive(Deserialize)]
struct Vector {
    id: String,
    note: String,
    input: Input,
    expect: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    json: String,
    json_base64: Option<String>,
    fragments: Vec<Fragment>,
    tool_serial: Option<String>,
    current: Vec<Link>,
    previous: Option<Vec<Link>>,
}

fn run(op: &str, input: &Input) -> Result<Value, Refusal> {
    let text = match &input.json_base64 {
        Some(encoded) => BASE64.decode(encoded).unwrap(),
        None => input.json.clone().into_bytes(),
    };
    Ok(match op {
        "canonicalize" => json!(canonicalize(&text)?),
        "fingerprint" => json!(fingerprint(&text)?),
        "chain" => json!(chain(&input.fragments, input.tool_serial.as_deref())?),
        "invalidation" => json!(invalidation(&input.current, input.previous.as_deref())),
        "divergence" => json!(divergence(&input.current, input.previous.as_deref())),
        _ => panic!("no operation for the kind {op}"),
    })
}

fn groups() -> Vec<Group> {
    let read = |file: &str| fs::read(format!("vectors/{file}")).expect(file);
    let manifest: Value = serde_json::from_slice(&read("manifest.json")).unwrap();
    let files = manifest["files"].as_object().unwrap();
    assert!(!files.is_empty(), "the manifest names no files");
    let load = |(file, sha256): (&String, &Value)| {
        let data = read(file);
        assert!(
            hex::encode(Sha256::digest(&data)) == *sha256,
            "{file} does not match the manifest"
        );
        serde_json::from_slice(&data).unwrap()
    };
    files.iter().map(load).collect()
}

/// The `ID` and `ID OP` entries.
fn known_failures() -> BTreeSet<String> {
    let text = match fs::read_to_string("known-failures.txt") {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        other => other.unwrap(),
    };
    text.trim_start_matches('\u{feff}')
        .lines()
        .filter_map(|line| line.split('#').next())
        .map(|entry| entry.split_whitespace().collect::<Vec<_>>().join(" "))
        .filter(|entry| !entry.is_empty())
        .collect()
}

#[test]
fn every_vector() {
    let known = known_failures();
    let mut unused = known.clone();
    let mut problems = Vec::new();
    for group in groups() {
        // Each operation, and the member of `expect` that holds its result.
        let ops = match group.kind.as_str() {
            "json" => vec![
                ("canonicalize", "canonical"),
                ("fingerprint", "fingerprint"),
            ],
            kind => vec![(kind, "result")],
        };
        for Vector {
            id,
            note,
            input,
            expect,
        } in &group.vectors
        {
            for (op, member) in &ops {
                let entry = format!("{id} {op}");
                unused.retain(|listed| listed != id && *listed != entry);
                let got = run(op, input);
                // A refusal vector has no such member, so both sides are None.
                let want = expect.get(member);
                let listed = known.contains(id) || known.contains(&entry);
                match (got.as_ref().ok() == want, listed) {
                    (false, false) => {
                        problems.push(format!("{entry}: got {got:?}, want {expect}. {note}"))
                    }
                    (true, true) => {
                        problems.push(format!("{entry}: passes, but is a known failure"))
                    }
                    _ => {}
                }
            }
        }
    }
    problems.extend(
        unused
            .iter()
            .map(|entry| format!("{entry}: names no vector")),
    );
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}
