// Package llmfingerprint implements the operations of samebytes, and records calls.
// Ids such as NUM-1 name the clauses of its spec.
package llmfingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/gowebpki/jcs"
)

// Version is that of the samebytes suite which this package passes. Tag the module with it.
const Version = "1.2.0"

// A Refusal says that the input is invalid.
type Refusal struct {
	Code   string // the spec's name for the reason, such as "lone-surrogate"
	Reason string // may quote the input
}

func (r *Refusal) Error() string { return r.Reason }

// Canonicalize returns the RFC 8785 form of one JSON text, or a *Refusal.
func Canonicalize(text []byte) ([]byte, error) {
	canonical, err := jcs.Transform(respellLongNumbers(text))
	if err != nil {
		return nil, &Refusal{refusalCode(text, err.Error()), err.Error()} // REF-1 to REF-5, RULE-4
	}
	return canonical, nil
}

// Fingerprint returns "sha256:" and the digest of the text's canonical form (FP-1), or a *Refusal.
func Fingerprint(text []byte) (string, error) {
	canonical, err := Canonicalize(text)
	if err != nil {
		return "", err
	}
	return "sha256:" + digest(canonical), nil
}

// refusalCode goes by the message, since the errors of jcs have no types.
func refusalCode(text []byte, message string) string {
	switch {
	case strings.HasPrefix(message, "Maximum nesting depth"):
		return "too-deep"
	case strings.HasPrefix(message, "Duplicate key"):
		return "duplicate-name"
	case strings.HasPrefix(message, "Number out of range"):
		return "non-finite-number"
	case utf8.Valid(text) && json.Valid(text): // Nothing else is left, and it has several messages.
		return "lone-surrogate"
	default:
		return "invalid-json"
	}
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
