package llmfingerprint

import (
	"bytes"
	"encoding/json"
	"strings"
)

var modelPaths = []string{
	"model",
	"message.model",                     // Anthropic's first event
	"content_block.to.model",            // Anthropic's fallback
	"response.model",                    // OpenAI Responses' events
	"modelVersion",                      // Gemini
	"trace.promptRouter.invokedModelId", // Bedrock's Converse
}

var usagePaths = []string{"usage", "message.usage", "response.usage", "usageMetadata"}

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
	r.note(parse(text))
}

func (r *reply) note(event any) {
	events, _ := event.([]any) // Without alt=sse, Gemini streams one array of events.
	for _, each := range events {
		r.note(each)
	}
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
