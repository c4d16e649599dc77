//go:build jsontext

package main

import "github.com/go-json-experiment/json/jsontext"

func canonicalize(data []byte) ([]byte, error) {
	value := jsontext.Value(data)
	err := value.Canonicalize()
	return value, err
}
