package llmfingerprint

import (
	"bytes"
	"encoding/json"
)

const (
	jsonType   = "application/json"
	streamType = "text/event-stream"
)

// A reply gathers the model and the token counts that a response names. Of a stream it holds
// one line.
type reply struct {
	mediaType string
	held      []byte
	model     *string
	usage     map[string]any
}

func (r *reply) feed(chunk []byte) {
	switch r.mediaType {
	case jsonType:
		r.held = append(r.held, chunk...)
	case streamType:
		for piece := range bytes.Lines(chunk) {
			r.held = append(r.held, piece...)
			if bytes.HasSuffix(piece, []byte("\n")) {
				r.readHeld()
			}
		}
	}
}

func (r *reply) readHeld() {
	event := parseObject(bytes.TrimPrefix(r.held, []byte("data:")))
	r.held = r.held[:0]
	// Anthropic's events wrap a "message", and those of OpenAI Responses a "response".
	for _, part := range []object{event, event.object("message"), event.object("response")} {
		r.noteModel(part)
		for name, tokens := range part.object("usage") {
			if r.usage == nil {
				r.usage = map[string]any{}
			}
			if tokens != nil {
				r.usage[name] = tokens
			}
		}
	}
	if block := event.object("content_block"); block["type"] == "fallback" {
		r.noteModel(block.object("to"))
	}
}

func (r *reply) noteModel(part object) {
	if model := part.text("model"); model != nil && *model != "" {
		r.model = model
	}
}

// An object is a map, because a struct would also match "Model" and "MODEL".
type object map[string]any

// parseObject returns nil for anything else, such as an event that was cut off.
func parseObject(text []byte) (parsed object) {
	_ = json.Unmarshal(text, &parsed)
	return parsed
}

func (o object) object(name string) object {
	member, _ := o[name].(map[string]any)
	return member
}

func (o object) text(name string) *string {
	if member, ok := o[name].(string); ok {
		return &member
	}
	return nil
}
