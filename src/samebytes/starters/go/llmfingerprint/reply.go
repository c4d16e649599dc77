package llmfingerprint

import (
	"bytes"
	"encoding/json"
	"strings"
)

// Anthropic's events wrap a "message" or name a fallback. OpenAI Responses' wrap a "response".
var (
	modelPaths = []string{"model", "message.model", "response.model", "content_block.to.model"}
	usagePaths = []string{"usage", "message.usage", "response.usage"}
)

// A reply gathers the model and the token counts that a response names.
type reply struct {
	model *string
	usage map[string]any
}

// read takes a whole response, or one event of a stream.
func (r *reply) read(text []byte) {
	if !bytes.Contains(text, []byte(`"model`)) && !bytes.Contains(text, []byte(`"usage`)) {
		return // as most events of a stream
	}
	event := parse(text)
	for _, path := range modelPaths {
		if model, _ := at(event, path).(string); model != "" {
			r.model = &model
		}
	}
	for _, path := range usagePaths {
		usage, _ := at(event, path).(map[string]any)
		for name, tokens := range usage {
			if r.usage == nil {
				r.usage = map[string]any{}
			}
			if tokens != nil {
				r.usage[name] = tokens
			}
		}
	}
}

// parse returns nil for what is not JSON, such as an event that was cut off. It fills no struct,
// because a struct would also match "Model" and "MODEL".
func parse(text []byte) (value any) {
	_ = json.Unmarshal(text, &value)
	return value
}

func at(value any, path string) any {
	for name := range strings.SplitSeq(path, ".") {
		members, _ := value.(map[string]any)
		value = members[name]
	}
	return value
}
