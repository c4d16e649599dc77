// Uses the installed module: prints the record of its argument, and a value's fingerprint.
package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"

	"example.com/starter/llmfingerprint"
)

type silence struct{}

func (silence) RoundTrip(*http.Request) (*http.Response, error) { return &http.Response{}, nil }

func main() {
	log := func(record llmfingerprint.Record) { json.NewEncoder(os.Stdout).Encode(record) }
	client := http.Client{Transport: &llmfingerprint.Transport{Sink: log, Base: silence{}}}
	client.Post("http://localhost/", "application/json", strings.NewReader(os.Args[1]))
	fingerprint, _ := llmfingerprint.FingerprintValue(map[string]any{"n": 1, "model": "m"})
	fmt.Println(fingerprint)
}
