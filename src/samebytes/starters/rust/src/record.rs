use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Refusal, fingerprint};

/// One line of a samebytes log. It holds no prompt text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Record {
    /// `None` when the body has no fingerprint.
    pub request_fp: Option<String>,
    pub template_version: Option<String>,
    pub requested_model: Option<String>,
    pub response_model: Option<String>,
    /// Why the body has no fingerprint: its [`Refusal::code`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<&'static str>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub usage: Map<String, Value>,
}

/// The record of one call, from the bytes that were sent and received.
///
/// `response` is the response's body: JSON, or a whole event stream. It is `None` if none came.
pub fn record(body: &[u8], response: Option<&[u8]>, template_version: Option<&str>) -> Record {
    let request_fp = fingerprint(body);
    let mut record = Record {
        refused: request_fp.as_ref().err().map(Refusal::code),
        request_fp: request_fp.ok(),
        template_version: template_version.map(str::to_owned),
        requested_model: requested_model(body),
        ..Record::default()
    };
    for event in events(response.unwrap_or_default()) {
        // Anthropic's events wrap a "message", and those of OpenAI Responses a "response".
        let mut parts = vec![&event, &event["message"], &event["response"]];
        if event["content_block"]["type"] == "fallback" {
            parts.push(&event["content_block"]["to"]);
        }
        for part in parts {
            if let Some(model) = part["model"].as_str().filter(|model| !model.is_empty()) {
                record.response_model = Some(model.to_owned());
            }
            for (name, tokens) in part["usage"].as_object().into_iter().flatten() {
                if !tokens.is_null() {
                    record.usage.insert(name.clone(), tokens.clone());
                }
            }
        }
    }
    record
}

/// Other members are skipped, so that a prompt with a lone surrogate does not hide the model.
fn requested_model(body: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Body {
        model: String,
    }
    let is_object = body.trim_ascii_start().starts_with(b"{"); // serde also fills it from an array
    let body: Body = serde_json::from_slice(body).ok().filter(|_| is_object)?;
    Some(body.model)
}

/// The whole response if it is JSON, and otherwise each server-sent event, by the rules of WHATWG's
/// HTML standard.
fn events(response: &[u8]) -> Vec<Value> {
    let text = String::from_utf8_lossy(response);
    let text = text.trim_start_matches('\u{feff}');
    if let Some(whole) = parse(text) {
        return vec![whole];
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.split("\n\n")
        .filter_map(|event| {
            let data = event.lines().filter_map(|line| line.strip_prefix("data:"));
            parse(&data.collect::<Vec<_>>().join("\n"))
        })
        .collect()
}

/// serde_json refuses a lone surrogate, so a second try spoils every surrogate's escape.
fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text)
        .or_else(|_| serde_json::from_str(&text.replace(r"\ud", r"\u0").replace(r"\uD", r"\u0")))
        .ok()
}
