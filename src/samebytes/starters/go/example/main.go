// Command example calls the Anthropic SDK through the hook, and prints a record of each call:
//
//	samebytes audit -- bin/example
package main

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"os"

	"example.com/starter/llmfingerprint"
	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
)

func main() {
	if os.Getenv("ANTHROPIC_BASE_URL") == "" {
		log.Fatal("ANTHROPIC_BASE_URL is not set. Run this under samebytes audit.")
	}
	records := log.New(os.Stdout, "", 0) // A Logger writes whole lines, from any goroutine.
	hook := &llmfingerprint.Transport{Sink: func(record llmfingerprint.Record) {
		line, _ := json.Marshal(record)
		records.Printf("%s", line)
	}}
	client := anthropic.NewClient(
		option.WithHTTPClient(&http.Client{Transport: hook}),
		option.WithHeader("samebytes-template-version", "greeting@1"),
	)

	params := anthropic.MessageNewParams{
		Model:       "claude-haiku-4-5",
		MaxTokens:   64,
		Temperature: anthropic.Float(0.7),
		Messages:    []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock("Grüß <dich> 🦊"))},
	}
	if _, err := client.Messages.New(context.Background(), params); err != nil {
		log.Fatal(err)
	}

	// The SDK adds "stream": true, so hashing params would give the wrong fingerprint.
	stream := client.Messages.NewStreaming(context.Background(), params)
	defer stream.Close()
	var message anthropic.Message
	for stream.Next() {
		if err := message.Accumulate(stream.Current()); err != nil {
			log.Fatal(err)
		}
	}
	if err := stream.Err(); err != nil {
		log.Fatal(err)
	}
}
