use llm_fingerprint::{fingerprint, record};
use serde_json::json;

const BODY: &[u8] = br#"{"model": "asked", "temperature": 1.0, "input": "secret"}"#;

#[test]
fn a_plain_call() {
    let response = br#"{"model": "answered",
        "usage": {"input_tokens": 3}}"#;
    assert_eq!(
        json!(record(BODY, Some(response), Some("support@12"))),
        json!({
            "request_fp": fingerprint(BODY).unwrap(),
            "template_version": "support@12",
            "requested_model": "asked",
            "response_model": "answered",
            "usage": {"input_tokens": 3},
        })
    );
}

#[test]
fn a_stream() {
    let stream = r#"event: message_start
data: {"message": {"model": "first", "usage": {"in": 3}}}

data:{"content_block": {"type": "fallback", "to": {"model": "second"}}}

data: {"usage": {"in": null, "out": 5}}

data: {"model": "cut o"#;
    for stream in [stream, &stream.replace('\n', "\r\n")] {
        let made = record(BODY, Some(stream.as_bytes()), None);
        assert_eq!(made.response_model.as_deref(), Some("second"));
        assert_eq!(json!(made.usage), json!({"in": 3, "out": 5}));
    }
}

#[test]
fn events_are_read_by_the_standard() {
    let events = concat!(
        "\u{feff}data: {\"model\":\n: a comment\n",
        "data: \"m\", \"text\": \"\\ud83e\"}\n\n",
        "data:{\"usage\": {\"in\": 3}}\n\n",
    );
    for end in ["\n", "\r", "\r\n"] {
        let made = record(BODY, Some(events.replace('\n', end).as_bytes()), None);
        assert_eq!(made.response_model.as_deref(), Some("m"));
        assert_eq!(json!(made.usage), json!({"in": 3}));
    }
}

#[test]
fn a_response_that_names_nothing() {
    for response in [&b"<html>\xff"[..], br#"{"model": 1, "usage": []}"#, b"[]"] {
        assert_eq!(record(BODY, Some(response), None), record(BODY, None, None));
    }
}

#[test]
fn a_prompt_cut_inside_an_emoji_leaves_a_trace() {
    let body = br#"{"model": "m", "input": "secret\ud83e"}"#;
    assert_eq!(
        json!(record(body, None, None)),
        json!({
            "request_fp": null,
            "template_version": null,
            "requested_model": "m",
            "response_model": null,
            "refused": "lone-surrogate",
        })
    );
}
