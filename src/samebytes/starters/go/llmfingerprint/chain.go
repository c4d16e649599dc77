package llmfingerprint

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	prefixName = "prefix"
	toolsName  = "tool_schemas"
)

// A Fragment is one piece of a prompt, with the name of what produced it.
type Fragment struct {
	Source  string `json:"source"`
	Content string `json:"content"`
}

// A Link is the digest of one part of a prompt.
type Link struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// Chain returns a link for each category, one for the tools unless toolSerial is nil, and one
// over them all. An empty chain is not nil. The error is a *Refusal.
func Chain(fragments []Fragment, toolSerial *string) ([]Link, error) {
	var names []string // CHAIN-3
	contents := map[string][]string{}
	for _, fragment := range fragments {
		if !utf8.ValidString(fragment.Source) || !utf8.ValidString(fragment.Content) {
			return nil, &Refusal{"lone-surrogate", "a fragment is not UTF-8"} // CHAIN-7
		}
		name := category(fragment.Source)
		if name == prefixName || name == toolsName {
			return nil, &Refusal{"reserved-category", "the category " + name + " is reserved"} // CHAIN-7
		}
		if contents[name] == nil {
			names = append(names, name)
		}
		contents[name] = append(contents[name], fragment.Content)
	}

	links := []Link{}
	var digests []byte
	add := func(name, text string) {
		link := Link{name, digest([]byte(text))}
		links, digests = append(links, link), append(digests, link.Digest...)
	}
	for _, name := range names {
		add(name, strings.Join(contents[name], "\n\n")) // CHAIN-4
	}
	if toolSerial != nil {
		if !utf8.ValidString(*toolSerial) {
			return nil, &Refusal{"lone-surrogate", "the tools are not UTF-8"} // CHAIN-7
		}
		add(toolsName, *toolSerial) // CHAIN-5
	}
	if len(links) > 0 {
		add(prefixName, string(digests)) // CHAIN-6
	}
	return links, nil
}

func category(source string) string {
	for _, piece := range slices.Backward(strings.Split(source, "::")) { // CHAIN-1
		if piece != "" {
			// CHAIN-2: ToLower has only the mappings that are one code point long.
			return strings.ToLower(strings.ReplaceAll(piece, "\u0130", "i\u0307"))
		}
	}
	return ""
}
