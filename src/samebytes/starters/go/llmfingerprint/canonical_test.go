package llmfingerprint

import (
	"errors"
	"reflect"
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

func TestEachRefusalHasItsCode(t *testing.T) {
	for text, code := range map[string]string{
		`"\ud83e"`:      "lone-surrogate",
		`"\ud83eé"`:     "lone-surrogate",
		`1e400`:         "non-finite-number",
		`{"a":1,"a":1}`: "duplicate-name",
		`[1,]`:          "invalid-json",
		"\"\xff\"":      "invalid-json",
		strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000): "too-deep",
	} {
		var refusal *Refusal
		if _, err := Canonicalize([]byte(text)); !errors.As(err, &refusal) || refusal.Code != code {
			t.Errorf("%.20s: got %#v, want %s", text, err, code)
		}
	}
}

func TestAValueIsTakenAsJSONMarshalWouldSendIt(t *testing.T) {
	value := struct {
		TopP  float64     `json:"top_p,omitempty"`
		Input string      `json:"input"`
		Bias  map[int]int `json:"bias"`
	}{0, "<é>", map[int]int{50256: -100}}
	sent := []byte(`{"input": "<é>", "bias": {"50256": -100}}`)
	both := func(result any, err error) []any { return []any{result, err} }
	got := [][]any{both(CanonicalizeValue(value)), both(FingerprintValue(value)), both(OutlineValue(value, "key"))}
	want := [][]any{both(Canonicalize(sent)), both(Fingerprint(sent)), both(OutlineText(sent, "key"))}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
