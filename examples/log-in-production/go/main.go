// A service that logs each call through slog.
package main

import (
	"context"
	"encoding/json"
	"log"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"example.com/starter/llmfingerprint"
	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
)

func main() {
	slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stdout, nil)))
	if os.Getenv("ANTHROPIC_BASE_URL") == "" {
		log.Fatal("ANTHROPIC_BASE_URL is not set. Run this under samebytes record.")
	}
	hook := &llmfingerprint.Transport{Sink: func(record llmfingerprint.Record) {
		slog.Info("llm call", "llm", record)
	}}
	client := anthropic.NewClient(
		option.WithHTTPClient(&http.Client{Transport: hook}),
		option.WithHeader("samebytes-session", "order-1042"),
	)

	slog.Info("server started")
	if _, err := client.Messages.New(context.Background(), request()); err != nil {
		log.Fatal(err)
	}
}

func request() anthropic.MessageNewParams {
	var prompt struct {
		Rule  string
		Tools []struct{ Name, Description string }
	}
	text, err := os.ReadFile("prompt.json")
	if err == nil {
		err = json.Unmarshal(text, &prompt)
	}
	if err != nil {
		log.Fatal(err)
	}
	params := anthropic.MessageNewParams{
		Model:     "claude-sonnet-4-5",
		MaxTokens: 256,
		System: []anthropic.TextBlockParam{{
			Text:         strings.Repeat(prompt.Rule, 150), // long enough to be cached
			CacheControl: anthropic.NewCacheControlEphemeralParam(),
		}},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock("Where is order 1042?"))},
	}
	for _, tool := range prompt.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name:        tool.Name,
			Description: anthropic.String(tool.Description),
			InputSchema: anthropic.ToolInputSchemaParam{Type: "object"},
		}})
	}
	return params
}
