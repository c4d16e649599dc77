package llmfingerprint

import (
	"bytes"
	"encoding/json"
)

// A node is a JSON value that keeps the order of its members, which a map would lose.
type node struct {
	name     string // if it is a member
	source   []byte // as it was written
	children []node // its members or elements
}

// readInOrder takes a text that Canonicalize accepts, and so meets no error.
func readInOrder(text []byte) node {
	return readNode(json.NewDecoder(bytes.NewReader(text)), text)
}

func readNode(decoder *json.Decoder, text []byte) node {
	rest := bytes.TrimLeft(text[decoder.InputOffset():], ",: \t\r\n")
	value := node{source: rest}
	if isNoObject(value) && !value.isArray() {
		decoder.Decode(new(json.RawMessage))
	} else {
		for decoder.Token(); decoder.More(); {
			var name string
			if !value.isArray() {
				token, _ := decoder.Token()
				name = token.(string)
			}
			child := readNode(decoder, text)
			child.name = name
			value.children = append(value.children, child)
		}
		decoder.Token()
	}
	value.source = text[len(text)-len(rest) : decoder.InputOffset()]
	return value
}

func isNoObject(n node) bool { return n.source[0] != '{' }

func (n node) isArray() bool { return n.source[0] == '[' }

func (n node) member(name string) node {
	for _, child := range n.children {
		if child.name == name {
			return child
		}
	}
	return node{}
}

// text is "" for what is no string.
func (n node) text() string {
	text, _ := parse(n.source).(string)
	return text
}

func (n node) canonical() []byte {
	canonical, _ := Canonicalize(n.source)
	return canonical
}
