package llmfingerprint

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"
)

const (
	vectorsDir        = "../vectors/"
	knownFailuresFile = "../known-failures.txt"
)

type input struct {
	Text              string `json:"json"`
	Bytes             []byte `json:"json_base64"`
	Fragments         []Fragment
	ToolSerial        *string `json:"tool_serial"`
	Current, Previous []Link
	Key               string
}

// A vector has Text or Bytes, never both.
func (in input) text() []byte { return append([]byte(in.Text), in.Bytes...) }

type vector struct {
	ID, Note string
	Input    input
	Expect   map[string]any
}

type operation struct {
	name, expected string // expected is the member of Expect that holds the result
	run            func(input) (any, error)
}

var operationsByKind = map[string][]operation{
	"json": {
		{"canonicalize", "canonical", func(in input) (any, error) {
			canonical, err := Canonicalize(in.text())
			return string(canonical), err
		}},
		{"fingerprint", "fingerprint", func(in input) (any, error) { return Fingerprint(in.text()) }},
	},
	"chain": {{"chain", "result", func(in input) (any, error) {
		return Chain(in.Fragments, in.ToolSerial)
	}}},
	"invalidation": {{"invalidation", "result", func(in input) (any, error) {
		if name, found := Invalidation(in.Current, in.Previous); found {
			return name, nil
		}
		return nil, nil
	}}},
	"divergence": {{"divergence", "result", func(in input) (any, error) {
		return Divergence(in.Current, in.Previous), nil
	}}},
	"outline": {{"outline", "outline", func(in input) (any, error) {
		outline, err := OutlineText(in.text(), in.Key)
		canonical, _ := CanonicalizeValue(outline)
		return string(canonical), err
	}}},
}

func TestVectors(t *testing.T) {
	var manifest struct {
		Files      map[string]string
		ExtraFiles map[string]string `json:"extra_files"`
	}
	load(t, "manifest.json", &manifest)
	if len(manifest.Files) == 0 {
		t.Fatal("the manifest names no files")
	}
	known, used := knownFailures(t), map[string]bool{}
	files := maps.Clone(manifest.Files)
	maps.Copy(files, manifest.ExtraFiles)
	for file, want := range files {
		var group struct {
			Kind    string
			Vectors []vector
		}
		if got := fmt.Sprintf("%x", sha256.Sum256(load(t, file, &group))); got != want {
			t.Fatalf("%s does not match the manifest", file)
		}
		if operationsByKind[group.Kind] == nil && manifest.Files[file] != "" { // Extra files are optional.
			t.Errorf("%s: no operation for the kind %q", file, group.Kind)
		}
		for _, v := range group.Vectors {
			for _, op := range operationsByKind[group.Kind] {
				entry := v.ID + " " + op.name
				used[v.ID], used[entry] = true, true
				t.Run(entry, func(t *testing.T) {
					switch err, isKnown := check(v, op), known[v.ID] || known[entry]; {
					case err != nil && isKnown:
						t.Skip("known failure")
					case err != nil:
						t.Errorf("%v\n%s", err, v.Note)
					case isKnown:
						t.Error("passes, but is listed in known-failures.txt")
					}
				})
			}
		}
	}
	for entry := range known {
		if !used[entry] {
			t.Errorf("known-failures.txt: %q names no vector", entry)
		}
	}
}

func check(v vector, op operation) error {
	result, err := op.run(v.Input)
	if v.Expect["refused"] != nil {
		if errors.As(err, new(*Refusal)) {
			return nil
		}
		return fmt.Errorf("got %v, %v; want a refusal", result, err)
	}
	if err != nil {
		return err
	}
	// Results are compared as JSON values.
	var got any
	text, err := json.Marshal(result)
	if err := errors.Join(err, json.Unmarshal(text, &got)); err != nil {
		return err
	}
	if want := v.Expect[op.expected]; !reflect.DeepEqual(got, want) {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}

// load decodes one of the suite's files into value, and returns its bytes.
func load(t *testing.T, file string, value any) []byte {
	t.Helper()
	data, err := os.ReadFile(vectorsDir + file)
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return data
}

// knownFailures returns the set of "ID" and "ID OP" entries.
func knownFailures(t *testing.T) map[string]bool {
	t.Helper()
	data, err := os.ReadFile(knownFailuresFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	entries := map[string]bool{}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		entry, _, _ := strings.Cut(line, "#")
		if words := strings.Fields(entry); len(words) > 0 {
			entries[strings.Join(words, " ")] = true
		}
	}
	return entries
}
