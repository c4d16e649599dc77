// A service with no hook. It logs the fingerprint of its own struct, not of what the SDK sends.
package main

import (
	"context"
	"encoding/json"
	"log"

	"example.com/starter/llmfingerprint"
	"github.com/anthropics/anthropic-sdk-go"
)

type request struct {
	Model       anthropic.Model          `json:"model"`
	MaxTokens   int64                    `json:"max_tokens"`
	Messages    []anthropic.MessageParam `json:"messages"`
	Temperature float32                  `json:"temperature,omitempty"`
}

func logged(text string, temperature float32) anthropic.MessageNewParams {
	own := request{"m", 64, []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(text))}, temperature}
	body, err := json.Marshal(own)
	check(nil, err)
	fingerprint, err := llmfingerprint.Fingerprint(body)
	check(nil, err)
	log.Printf("request_fp=%s", fingerprint)
	return anthropic.MessageNewParams{
		Model:       own.Model,
		MaxTokens:   own.MaxTokens,
		Messages:    own.Messages,
		Temperature: anthropic.Float(float64(own.Temperature)),
	}
}

func check(_ *anthropic.Message, err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	ctx, messages := context.Background(), anthropic.NewClient().Messages
	check(messages.New(ctx, logged("right", 0.5)))
	check(messages.New(ctx, logged("omitempty", 0)))
	check(messages.New(ctx, logged("float32", 0.7)))
	stream := messages.NewStreaming(ctx, logged("stream", 0.5))
	for stream.Next() {
	}
	check(nil, stream.Err())
}
