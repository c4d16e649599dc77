//! The five operations of samebytes, and its log record. Ids such as NUM-1 name clauses of its spec.

mod chain;
mod compare;
mod read;
mod record;

use std::fmt;

use serde_json::Value;
use sha2::{Digest, Sha256};

pub use chain::{Fragment, Link, chain};
pub use compare::{Divergence, Kind, divergence, invalidation};
pub use record::{Record, record};

/// Why an input is invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// Malformed JSON (REF-4).
    InvalidJson,
    /// An escape that is a lone surrogate (REF-1).
    LoneSurrogate,
    /// Malformed UTF-8 (REF-5).
    NotUtf8,
    /// Two members of an object have one name (REF-3).
    DuplicateName,
    /// A number past the largest double (REF-2).
    NonFiniteNumber,
    /// Nesting past 100 containers (RULE-4).
    TooDeep,
    /// A fragment of the category `prefix` or `tool_schemas` (CHAIN-7).
    ReservedCategory(String),
}

impl Refusal {
    /// The spec's name for the reason.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidJson | Self::NotUtf8 => "invalid-json",
            Self::LoneSurrogate => "lone-surrogate",
            Self::DuplicateName => "duplicate-name",
            Self::NonFiniteNumber => "non-finite-number",
            Self::TooDeep => "too-deep",
            Self::ReservedCategory(_) => "reserved-category",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InvalidJson => write!(f, "the text is not JSON"),
            Self::LoneSurrogate => write!(f, "a string has a lone surrogate"),
            Self::NotUtf8 => write!(f, "the text is not UTF-8"),
            Self::DuplicateName => write!(f, "a name is repeated"),
            Self::NonFiniteNumber => write!(f, "a number is too large for a double"),
            Self::TooDeep => write!(f, "nested deeper than {}", read::MAX_DEPTH),
            Self::ReservedCategory(name) => write!(f, "the category {name} is reserved"),
        }
    }
}

impl std::error::Error for Refusal {}

/// The RFC 8785 form of one JSON text.
pub fn canonicalize(text: &[u8]) -> Result<String, Refusal> {
    canonicalize_value(&read::parse(text)?)
}

/// `sha256:` and the digest of the text's canonical form (FP-1).
pub fn fingerprint(text: &[u8]) -> Result<String, Refusal> {
    fingerprint_value(&read::parse(text)?)
}

/// [`canonicalize`] for a value that is already in memory.
pub fn canonicalize_value(value: &Value) -> Result<String, Refusal> {
    // Nothing else that a Value can hold makes this fail.
    serde_json_canonicalizer::to_string(value).map_err(|_| Refusal::NonFiniteNumber)
}

/// [`fingerprint`] for a value that is already in memory.
pub fn fingerprint_value(value: &Value) -> Result<String, Refusal> {
    Ok(format!("sha256:{}", digest(&canonicalize_value(value)?)))
}

fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}
