package llmfingerprint

import (
	"errors"
	"strings"
	"testing"
)

func TestLongNumbers(t *testing.T) {
	zeros := strings.Repeat("0", 900)
	for name, c := range map[string]struct{ text, want string }{
		"whole":     {"[-1" + zeros + "e-900,0,2.50]", "[-1,0,2.5]"},
		"tie":       {"9007199254740993" + zeros + "e-900", "9007199254740992"},
		"fraction":  {"0." + strings.Repeat("0", 200_000) + "1e200001", "1"},
		"in string": {`"\"1` + zeros + `"`, `"\"1` + zeros + `"`},
	} {
		if got, err := Canonicalize([]byte(c.text)); string(got) != c.want {
			t.Errorf("%s: got %.40s, %v; want %.40s", name, got, err, c.want)
		}
	}
}

func TestHostileDepthIsRefused(t *testing.T) {
	_, err := Canonicalize([]byte(strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)))
	if !errors.As(err, new(*Refusal)) {
		t.Errorf("got %v, want a refusal", err)
	}
}
