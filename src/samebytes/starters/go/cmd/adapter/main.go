// Command adapter speaks the samebytes protocol on standard input and output.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"maps"
	"os"
	"slices"

	"example.com/starter/llmfingerprint"
)

// encoding/json reads and writes a []byte as base64, as the protocol does.
type request struct {
	ID         string                    `json:"id"`
	Op         string                    `json:"op"`
	Text       []byte                    `json:"json_base64"`
	Fragments  []llmfingerprint.Fragment `json:"fragments"`
	ToolSerial *string                   `json:"tool_serial"`
	Current    []llmfingerprint.Link     `json:"current"`
	Previous   []llmfingerprint.Link     `json:"previous"`
	Key        string                    `json:"key"`
}

var operations = map[string]func(request) (any, error){
	"canonicalize": func(r request) (any, error) { return llmfingerprint.Canonicalize(r.Text) },
	"fingerprint":  func(r request) (any, error) { return llmfingerprint.Fingerprint(r.Text) },
	"chain":        func(r request) (any, error) { return llmfingerprint.Chain(r.Fragments, r.ToolSerial) },
	"invalidation": func(r request) (any, error) {
		if name, found := llmfingerprint.Invalidation(r.Current, r.Previous); found {
			return name, nil
		}
		return nil, nil
	},
	"divergence": func(r request) (any, error) {
		return llmfingerprint.Divergence(r.Current, r.Previous), nil
	},
	"outline": func(r request) (any, error) { return llmfingerprint.OutlineText(r.Text, r.Key) },
}

func perform(r request) (any, error) {
	if r.Op == "hello" {
		ops := slices.Sorted(maps.Keys(operations))
		return map[string]any{"protocol": 1, "name": "starter-go", "version": llmfingerprint.Version, "ops": ops}, nil
	}
	operation, known := operations[r.Op]
	if !known {
		return nil, errors.New("unknown op: " + r.Op)
	}
	return operation(r)
}

func answer(message json.RawMessage) map[string]any {
	var r request
	if err := json.Unmarshal(message, &r); err != nil {
		return map[string]any{"id": r.ID, "error": err.Error()}
	}
	result, err := perform(r)
	var refusal *llmfingerprint.Refusal
	switch {
	case errors.As(err, &refusal):
		return map[string]any{"id": r.ID, "refused": err.Error()}
	case err != nil:
		return map[string]any{"id": r.ID, "error": err.Error()}
	default:
		return map[string]any{"id": r.ID, "result": result}
	}
}

func main() {
	// Unlike a bufio.Scanner, a Decoder has no limit on the length of a line.
	requests, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var message json.RawMessage
		if err := requests.Decode(&message); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if err := answers.Encode(answer(message)); err != nil {
			log.Fatal(err)
		}
	}
}
