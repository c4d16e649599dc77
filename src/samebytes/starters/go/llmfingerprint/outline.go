package llmfingerprint

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const outlineRules = "outline/1"

// An Outline is a body with its shape kept and its text replaced by keyed digests.
type Outline struct {
	Rules string `json:"rules"`
	KeyID string `json:"key_id"`
	Shape any    `json:"shape"`
}

// A row says what becomes of these members, in objects of these kinds.
type row struct{ kinds, members, rule string }

type place struct{ kind, member string }

var opened = byPlace([]row{ // OUT-2
	{"request", "messages input contents", "[turn]"},
	{"request", "systemInstruction system_instruction", "turn"},
	{"request", "system", "[part]"},
	{"request", "toolConfig", "tool"},
	{"request", `reasoning text output_format response_format tool_choice thread prompt_cache_options
		generationConfig generation_config inferenceConfig additionalModelRequestFields`, "settings"},
	{"request settings", "thinking", "settings"},
	{"request turn", "output_config", "settings"},
	{"request turn tool", "tools functions tool_calls functionDeclarations function_declarations", "[tool]"},
	{"turn", "content parts", "[part]"},
	{"turn", "output", "[result]"},
	{"part", "content", "[result]"},
	{"part", "toolUse functionCall function_call", "tool"},
	{"part", "citations", "settings"},
	{"tool", "function toolSpec", "tool"},
	{"tool", "toolChoice", "settings"},
	{"settings", "format json_schema thinkingConfig thinking_config auto", "settings"},
	{"request turn part result tool", "cache_control prompt_cache_breakpoint cachePoint", "settings"},
})

var kept = byPlace([]row{ // OUT-3
	{"request", "model modelId", "string"},
	{"turn", "role type", "string"},
	{"part result tool", "type", "string"},
	{"request settings", `temperature top_p top_k topP topK seed n frequency_penalty presence_penalty
		max_tokens max_completion_tokens max_output_tokens maxTokens maxOutputTokens budget_tokens
		thinkingBudget thinking_budget type mode ttl effort reasoning_effort verbosity service_tier
		speed tool_choice prompt_cache_retention`, "setting"},
})

var (
	resultTypes = []string{"text", "image", "input_text", "input_image"}
	duration    = regexp.MustCompile(`^[0-9]{1,4}[smh]$`)
	words       = strings.Fields(`none minimal low medium high xhigh max auto any required tool function
		enabled disabled adaptive text json_object json_schema ephemeral default implicit explicit
		in_memory standard fast flex priority create`)
)

// OutlineText returns the outline of one JSON text under a key, or a *Refusal.
func OutlineText(text []byte, key string) (*Outline, error) {
	if _, err := Canonicalize(text); err != nil {
		return nil, err // OUT-6
	}
	return outlineOf(readInOrder(text), key)
}

func outlineOf(body node, key string) (*Outline, error) {
	if key == "" || !utf8.ValidString(key) {
		return nil, &Refusal{"invalid-key", "the key is empty, or is not UTF-8"} // OUT-6
	}
	o := outliner{[]byte(key)}
	return &Outline{outlineRules, o.digest([]byte(`"` + outlineRules + `"`))[:8], o.shape(body, "request")}, nil
}

type outliner struct{ key []byte }

func (o outliner) shape(value node, kind string) any {
	elementKind := strings.Trim(kind, "[]")
	switch {
	case kind != elementKind && value.isArray() && !slices.ContainsFunc(value.children, isNoObject):
		elements := []any{}
		for _, element := range value.children {
			elements = append(elements, o.shape(element, elementKind))
		}
		return elements
	case kind == "" || kind != elementKind || isNoObject(value):
		return o.stub(value)
	case kind == "result" && !slices.Contains(resultTypes, value.member("type").text()):
		return o.stub(value)
	}
	members := map[string]any{}
	for _, member := range value.children {
		if at := (place{kind, member.name}); isKept(member, kept[at]) {
			members[member.name] = parse(member.canonical())
		} else {
			members[member.name] = o.shape(member, opened[at])
		}
	}
	return members
}

func isKept(value node, rule string) bool {
	switch first := value.source[0]; {
	case first == 'n' || first == 't' || first == 'f' || string(value.source) == `""`:
		return true
	case first == '"' && rule == "setting":
		return slices.Contains(words, value.text()) || duration.MatchString(value.text())
	case first == '"':
		return rule == "string"
	default:
		return rule == "setting" && first != '{' && first != '['
	}
}

func (o outliner) stub(value node) string { // OUT-4
	canonical := value.canonical()
	stub := fmt.Sprintf("#%s:%d", o.digest(canonical)[:16], len(canonical))
	if value.isArray() || !isNoObject(value) {
		list, _ := json.Marshal(appendNames([]string{}, value))
		return stub + ":" + o.digest(node{source: list}.canonical())[:8]
	}
	if strings.HasPrefix(string(canonical), `"x-anthropic-billing-header:`) {
		return stub + ":billing"
	}
	return stub
}

func appendNames(names []string, value node) []string { // OUT-5
	rank := func(member node) string {
		if member.name != "" && strings.Trim(member.name, "0123456789") == "" {
			return member.name
		}
		return "after all digits"
	}
	byRank := func(a, b node) int { return cmp.Compare(rank(a), rank(b)) }
	for _, child := range slices.SortedStableFunc(slices.Values(value.children), byRank) {
		if !value.isArray() {
			names = append(names, child.name)
		}
		names = appendNames(names, child)
	}
	return names
}

func (o outliner) digest(canonical []byte) string { // OUT-1
	mac := hmac.New(sha256.New, o.key)
	mac.Write(canonical)
	return hex.EncodeToString(mac.Sum(nil))
}

func byPlace(rows []row) map[place]string {
	table := map[place]string{}
	for _, row := range rows {
		for kind := range strings.FieldsSeq(row.kinds) {
			for member := range strings.FieldsSeq(row.members) {
				table[place{kind, member}] = row.rule
			}
		}
	}
	return table
}
