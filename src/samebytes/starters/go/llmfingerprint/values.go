package llmfingerprint

import "encoding/json"

// CanonicalizeValue is Canonicalize of the text that json.Marshal writes.
func CanonicalizeValue(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return Canonicalize(text)
}

// FingerprintValue is Fingerprint of the text that json.Marshal writes.
func FingerprintValue(value any) (string, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	return Fingerprint(text)
}

// OutlineValue is OutlineText of the text that json.Marshal writes.
func OutlineValue(value any, key string) (*Outline, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return OutlineText(text, key)
}
