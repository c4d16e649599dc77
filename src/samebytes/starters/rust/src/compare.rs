use serde::{Deserialize, Serialize};

use crate::chain::{Link, PREFIX};

/// The way in which two chains part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Changed,
    Removed,
    Added,
    Moved,
}

/// Where two chains part, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Divergence {
    pub index: usize,
    pub category: String,
    pub kind: Kind,
}

/// Compares two chains by name, and gives that of a part that differs.
pub fn invalidation(current: &[Link], previous: Option<&[Link]>) -> Option<String> {
    let (current, previous) = (without_prefix(current), without_prefix(previous?)); // INV-1
    let changed = current
        .iter()
        .copied()
        .find(|link| !previous.contains(link)); // INV-2
    let link = changed.or_else(|| first_missing(&previous, &current))?; // INV-3, INV-4
    Some(link.name.clone())
}

/// Compares two chains by position, and gives the first place where their digests differ.
pub fn divergence(current: &[Link], previous: Option<&[Link]>) -> Option<Divergence> {
    let (current, previous) = (without_prefix(current), without_prefix(previous?)); // DIV-1
    let pairs = current.iter().zip(&previous);
    let index = pairs.take_while(|(c, p)| c.digest == p.digest).count(); // DIV-2
    let (kind, link) = match (current.get(index).copied(), previous.get(index).copied()) {
        (None, None) => return None,                                  // DIV-1
        (Some(c), Some(p)) if c.name == p.name => (Kind::Changed, c), // DIV-3
        (_, Some(p)) if lacks(&current, p) => (Kind::Removed, p),     // DIV-4
        (Some(c), _) if lacks(&previous, c) => (Kind::Added, c),      // DIV-5
        (None, _) => (Kind::Removed, first_missing(&previous, &current)?), // DIV-6
        (_, None) => (Kind::Added, first_missing(&current, &previous)?), // DIV-7
        (Some(c), _) => (Kind::Moved, c),                             // DIV-8
    };
    Some(Divergence {
        index,
        category: link.name.clone(),
        kind,
    })
}

fn without_prefix(chain: &[Link]) -> Vec<&Link> {
    chain.iter().filter(|link| link.name != PREFIX).collect()
}

fn lacks(chain: &[&Link], link: &Link) -> bool {
    chain.iter().all(|other| other.name != link.name)
}

/// The first link in `chain` whose name `other` lacks.
fn first_missing<'a>(chain: &[&'a Link], other: &[&Link]) -> Option<&'a Link> {
    chain.iter().copied().find(|link| lacks(other, link))
}
