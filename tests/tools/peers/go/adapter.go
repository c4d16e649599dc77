// An adapter for the Go library that a build tag selects and the first argument names.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
)

type request struct {
	ID   string `json:"id"`
	Op   string `json:"op"`
	JSON []byte `json:"json_base64"`
}

func answer(asked request) (member string, value any) {
	if asked.Op == "hello" {
		return "result", map[string]any{"protocol": 1, "name": os.Args[1], "ops": []string{"canonicalize"}}
	}
	canonical, err := canonicalize(asked.JSON)
	if err != nil {
		return "refused", err.Error()
	}
	return "result", canonical
}

func main() {
	requests, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var asked request
		if err := requests.Decode(&asked); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		member, value := answer(asked)
		if err := answers.Encode(map[string]any{"id": asked.ID, member: value}); err != nil {
			log.Fatal(err)
		}
	}
}
