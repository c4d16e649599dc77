//! Times serde_json_canonicalizer with SHA-256. The protocol is in ../../../text_peers.py.

use serde_json::Value;
use sha2::{Digest, Sha256};
use std::{error::Error, fs, hint::black_box, io, time::Instant};

fn main() -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        let line = line?;
        let (path, calls) = line.split_once(' ').ok_or("expected a file and a count")?;
        let text = fs::read(path)?;
        let mut digest = Default::default();
        let start = Instant::now();
        for _ in 0..calls.parse::<u32>()? {
            let value: Value = serde_json::from_slice(black_box(&text))?;
            digest = black_box(Sha256::digest(serde_json_canonicalizer::to_vec(&value)?));
        }
        println!("{} {digest:x}", start.elapsed().as_nanos());
    }
    Ok(())
}
