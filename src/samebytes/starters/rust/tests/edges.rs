use llm_fingerprint::{Refusal, canonicalize, fingerprint, fingerprint_value};
use serde_json::json;

#[test]
fn hostile_depth_is_refused() {
    let text = "[".repeat(100_000) + &"]".repeat(100_000);
    assert!(matches!(
        canonicalize(text.as_bytes()),
        Err(Refusal::TooDeep)
    ));
}

#[test]
fn trailing_zeros_do_not_break_a_tie() {
    let text = format!("9007199254740993{}e-900", "0".repeat(900));
    assert_eq!(canonicalize(text.as_bytes()).unwrap(), "9007199254740992");
}

#[test]
fn zeros_make_up_for_a_huge_exponent() {
    let text = format!("0.{}1e1000001", "0".repeat(1_000_000));
    assert_eq!(canonicalize(text.as_bytes()).unwrap(), "1");
}

#[test]
fn the_private_names_of_serde_json_are_not_special() {
    let text = r#"[{"$serde_json::private::Number":"1"},{"$serde_json::private::RawValue":"1"}]"#;
    assert_eq!(canonicalize(text.as_bytes()).unwrap(), text);
}

#[test]
fn a_value_has_the_fingerprint_of_its_text() {
    let value =
        json!({"seed": u64::MAX, "temperature": 1.0, "top_p": 0.7_f32, "\u{ff5e}": 1, "🦊": 2});
    assert_eq!(
        fingerprint_value(&value).unwrap(),
        fingerprint(value.to_string().as_bytes()).unwrap()
    );
}
