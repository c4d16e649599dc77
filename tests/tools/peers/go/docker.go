//go:build docker

package main

import "github.com/docker/go/canonical/json"

func canonicalize(data []byte) ([]byte, error) {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	return json.MarshalCanonical(value)
}
