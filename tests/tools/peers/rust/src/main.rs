//! An adapter for the crate that the build calls `library` and the first argument names.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::{env, error::Error, io};

fn canonicalize(data: &[u8]) -> serde_json::Result<Vec<u8>> {
    library::to_vec(&serde_json::from_slice::<Value>(data)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let name = env::args().nth(1).ok_or("name the library")?;
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let id = &request["id"];
        let answer = if request["op"] == "hello" {
            json!({"id": id, "result": {"protocol": 1, "name": name, "ops": ["canonicalize"]}})
        } else {
            let data = request["json_base64"].as_str().ok_or("no json_base64")?;
            match canonicalize(&BASE64_STANDARD.decode(data)?) {
                Ok(canonical) => json!({"id": id, "result": BASE64_STANDARD.encode(canonical)}),
                Err(error) => json!({"id": id, "refused": error.to_string()}),
            }
        };
        println!("{answer}");
    }
    Ok(())
}
