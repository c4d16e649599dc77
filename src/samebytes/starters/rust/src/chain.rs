use serde::{Deserialize, Serialize};

use crate::{Refusal, digest};

pub(crate) const PREFIX: &str = "prefix";
const TOOLS: &str = "tool_schemas";

/// One piece of a prompt, with the name of what produced it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fragment {
    pub source: String,
    pub content: String,
}

/// The digest of one part of a prompt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub name: String,
    pub digest: String,
}

/// A link for each category, one for the tools if there are any, and one over them all.
pub fn chain(fragments: &[Fragment], tool_serial: Option<&str>) -> Result<Vec<Link>, Refusal> {
    let mut categories: Vec<(String, Vec<&str>)> = Vec::new(); // CHAIN-3
    for Fragment { source, content } in fragments {
        let name = category(source);
        if name == PREFIX || name == TOOLS {
            return Err(Refusal::ReservedCategory(name)); // CHAIN-7
        }
        match categories.iter_mut().find(|(seen, _)| *seen == name) {
            Some((_, contents)) => contents.push(content),
            None => categories.push((name, vec![content])),
        }
    }

    let mut links: Vec<Link> = categories
        .iter()
        .map(|(name, contents)| link(name, &contents.join("\n\n"))) // CHAIN-4
        .collect();
    links.extend(tool_serial.map(|tools| link(TOOLS, tools))); // CHAIN-5
    if !links.is_empty() {
        let digests: String = links.iter().map(|link| link.digest.as_str()).collect();
        links.push(link(PREFIX, &digests)); // CHAIN-6
    }
    Ok(links)
}

fn link(name: &str, text: &str) -> Link {
    Link {
        name: name.to_owned(),
        digest: digest(text),
    }
}

fn category(source: &str) -> String {
    // CHAIN-1: rsplit would cut `a:::b` elsewhere.
    let piece = source.split("::").filter(|piece| !piece.is_empty()).last();
    // CHAIN-2: str::to_lowercase would look at a sigma's neighbours.
    piece
        .unwrap_or_default()
        .chars()
        .flat_map(char::to_lowercase)
        .collect()
}
