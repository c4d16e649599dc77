// Package llmfingerprint implements the five operations of samebytes 1.0.0.
// Ids such as NUM-1 name the clauses of that spec.
package llmfingerprint

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/gowebpki/jcs"
)

// A Refusal says that the input is invalid. Its reason may quote the input.
type Refusal struct {
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// Canonicalize returns the RFC 8785 form of one JSON text, or a *Refusal.
func Canonicalize(text []byte) ([]byte, error) {
	canonical, err := jcs.Transform(respellLongNumbers(text))
	if err != nil {
		return nil, &Refusal{err.Error()} // REF-1 to REF-5, RULE-4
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

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
