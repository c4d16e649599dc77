//! Reads JSON text, leaving only strings and the grammar of numbers to `serde_json`. Its own reader
//! keeps the last of two equal names, rounds some very long numbers the wrong way, and treats
//! certain names as special if any crate in the build turns on `raw_value` or `arbitrary_precision`.

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Map, Number, Value};

use crate::Refusal;

pub const MAX_DEPTH: usize = 100; // RULE-4
const SPACE: [char; 4] = [' ', '\t', '\n', '\r']; // DOC-2

pub fn parse(text: &[u8]) -> Result<Value, Refusal> {
    let text = str::from_utf8(text).map_err(|_| Refusal::NotUtf8)?;
    let mut reader = Reader {
        rest: text.trim_matches(SPACE),
    };
    let value = reader.value(0)?;
    reader
        .rest
        .is_empty()
        .then_some(value)
        .ok_or(Refusal::InvalidJson)
}

struct Reader<'a> {
    rest: &'a str,
}

impl Reader<'_> {
    fn value(&mut self, depth: usize) -> Result<Value, Refusal> {
        self.rest = self.rest.trim_start_matches(SPACE);
        match self.rest.chars().next() {
            Some('[' | '{') if depth == MAX_DEPTH => Err(Refusal::TooDeep),
            Some('[') => self.array(depth + 1),
            Some('{') => self.object(depth + 1),
            Some('"') => self.string().map(Value::String),
            _ => self.word(),
        }
    }

    fn array(&mut self, depth: usize) -> Result<Value, Refusal> {
        let mut elements = Vec::new();
        self.expect('[')?;
        while !self.eat(']') {
            if !elements.is_empty() {
                self.expect(',')?;
            }
            elements.push(self.value(depth)?);
        }
        Ok(Value::Array(elements))
    }

    fn object(&mut self, depth: usize) -> Result<Value, Refusal> {
        let mut members = Map::new();
        self.expect('{')?;
        while !self.eat('}') {
            if !members.is_empty() {
                self.expect(',')?;
            }
            let name = self.string()?;
            self.expect(':')?;
            if members.insert(name, self.value(depth)?).is_some() {
                return Err(Refusal::DuplicateName);
            }
        }
        Ok(Value::Object(members))
    }

    fn string(&mut self) -> Result<String, Refusal> {
        let mut strings = Deserializer::from_str(self.rest).into_iter();
        let Some(Ok(string)) = strings.next() else {
            // REF-1: skipping a string checks all but the pairing of its surrogates.
            let skipped = Deserializer::from_str(self.rest)
                .into_iter::<IgnoredAny>()
                .next();
            return Err(match skipped {
                Some(Ok(_)) if self.rest.trim_start().starts_with('"') => Refusal::LoneSurrogate,
                _ => Refusal::InvalidJson,
            });
        };
        self.rest = &self.rest[strings.byte_offset()..];
        Ok(string)
    }

    fn word(&mut self) -> Result<Value, Refusal> {
        let end = self
            .rest
            .find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        serde_json::from_str::<IgnoredAny>(word).map_err(|_| Refusal::InvalidJson)?;
        match word {
            "null" => Ok(Value::Null),
            "true" | "false" => Ok(Value::Bool(word == "true")),
            _ => nearest_double(word)
                .and_then(Number::from_f64)
                .map(Value::Number)
                .ok_or(Refusal::NonFiniteNumber),
        }
    }

    fn eat(&mut self, mark: char) -> bool {
        let rest = self.rest.trim_start_matches(SPACE).strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, mark: char) -> Result<(), Refusal> {
        self.eat(mark).then_some(()).ok_or(Refusal::InvalidJson)
    }
}

/// NUM-1, RULE-1, RULE-2. `str::parse` cuts a huge exponent short even if as many zeros make up for
/// it, so it is given the number as 0.DIGITSeN.
fn nearest_double(number: &str) -> Option<f64> {
    let sign = if number.starts_with('-') { "-" } else { "" };
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let digits = digits.trim_start_matches(['-', '0']);
    let point = exponent.parse::<f64>().ok()? + digits.len() as f64 - fraction.len() as f64;
    format!("{sign}0.{digits}e{}", point as i32).parse().ok()
}
