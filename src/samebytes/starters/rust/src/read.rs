//! Reads JSON text one level at a time, because `serde_json::Value`'s own reader keeps the last
//! of two equal names and rounds some very long numbers the wrong way.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserializer as _, Error, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Number, Value};

use crate::Refusal;

pub const MAX_DEPTH: usize = 100; // RULE-4

pub fn parse(text: &[u8]) -> Result<Value, Refusal> {
    read(serde_json::from_slice(text)?, 0) // REF-4, REF-5
}

fn read(raw: &RawValue, depth: usize) -> Result<Value, Refusal> {
    let text = raw.get();
    match text.as_bytes()[0] {
        b'[' | b'{' if depth == MAX_DEPTH => Err(Refusal::TooDeep),
        b'[' => serde_json::from_str::<Vec<&RawValue>>(text)?
            .into_iter()
            .map(|element| read(element, depth + 1))
            .collect(),
        b'{' => Deserializer::from_str(text)
            .deserialize_map(UniqueMembers)?
            .into_iter()
            .map(|(name, value)| Ok((name, read(value, depth + 1)?)))
            .collect(),
        // NUM-1, RULE-1, RULE-2, REF-2
        b'-' | b'0'..=b'9' => text
            .parse()
            .ok()
            .and_then(Number::from_f64)
            .map(Value::Number)
            .ok_or(Refusal::NonFiniteNumber),
        _ => Ok(serde_json::from_str(text)?), // REF-1
    }
}

struct UniqueMembers;

impl<'de> Visitor<'de> for UniqueMembers {
    type Value = BTreeMap<String, &'de RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut members = BTreeMap::new();
        while let Some((name, value)) = object.next_entry()? {
            if members.insert(name, value).is_some() {
                return Err(Error::custom("a name is repeated")); // REF-3
            }
        }
        Ok(members)
    }
}
