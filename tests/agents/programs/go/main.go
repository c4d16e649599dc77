// An agent on OpenAI's or Anthropic's SDK. $CHANGE makes a change that the gate must catch.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/openai/openai-go/v3"
)

type object = map[string]any

const question = "Where is my order?"

var (
	description = changed("description", "Look up an order.", "Look up any order.")
	lookup      = object{"number": object{"type": "integer"}}
	answer      = object{"type": "object", "required": []string{"state"}, "properties": object{
		"state": object{"enum": []string{"open", changed("output", "sent", "lost")}},
	}}
)

func changed(change, before, after string) string {
	if os.Getenv("CHANGE") == change {
		return after
	}
	return before
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func getOrder(arguments []byte) string {
	var order struct{ Number int }
	must(json.Unmarshal(arguments, &order))
	return fmt.Sprint("Order ", order.Number, changed("result", " was paid", " was paid by card 4111"))
}

func onOpenAI() string {
	client := openai.NewClient()
	ask := openai.ChatCompletionNewParams{
		Model:    "gpt-6.1-sol",
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(question)},
		Tools: []openai.ChatCompletionToolUnionParam{
			openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
				Name:        "get_order",
				Description: openai.String(description),
				Parameters:  object{"type": "object", "properties": lookup, "required": []string{"number"}},
			}),
		},
		ResponseFormat: openai.ChatCompletionNewParamsResponseFormatUnion{
			OfJSONSchema: &openai.ResponseFormatJSONSchemaParam{
				JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: "answer", Schema: answer},
			},
		},
	}
	for {
		var completion openai.ChatCompletionAccumulator
		stream := client.Chat.Completions.NewStreaming(context.Background(), ask)
		for stream.Next() {
			completion.AddChunk(stream.Current())
		}
		must(stream.Err())
		said := completion.Choices[0].Message
		if len(said.ToolCalls) == 0 {
			return said.Content
		}
		call := said.ToolCalls[0]
		result := openai.ToolMessage(getOrder([]byte(call.Function.Arguments)), call.ID)
		ask.Messages = append(ask.Messages, said.ToParam(), result)
	}
}

func onAnthropic() string {
	client := anthropic.NewClient()
	ask := anthropic.MessageNewParams{
		Model:     "claude-sonnet-5-5",
		MaxTokens: 999,
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(question))},
		Tools: []anthropic.ToolUnionParam{{OfTool: &anthropic.ToolParam{
			Name:        "get_order",
			Description: anthropic.String(description),
			InputSchema: anthropic.ToolInputSchemaParam{Properties: lookup, Required: []string{"number"}},
		}}},
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: answer}},
	}
	for {
		var said anthropic.Message
		stream := client.Messages.NewStreaming(context.Background(), ask)
		for stream.Next() {
			must(said.Accumulate(stream.Current()))
		}
		must(stream.Err())
		block := said.Content[0]
		if block.Type == "text" {
			return block.Text
		}
		result := anthropic.NewToolResultBlock(block.ID, getOrder(block.Input), false)
		ask.Messages = append(ask.Messages, said.ToParam(), anthropic.NewUserMessage(result))
	}
}

func main() {
	agent := map[string]func() string{"openai": onOpenAI, "anthropic": onAnthropic}[os.Args[1]]
	var typed struct{ State string }
	must(json.Unmarshal([]byte(agent()), &typed))
	if typed.State != "open" {
		panic(typed)
	}
}
