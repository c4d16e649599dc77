// Writes records.jsonl through log/slog and OpenTelemetry's stdout exporter.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"os"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	"go.opentelemetry.io/otel/sdk/trace"
)

func main() {
	data, _ := os.ReadFile("records.jsonl")
	jsonFile, _ := os.Create("../slog-json.log")
	textFile, _ := os.Create("../slog-text.log")
	asJSON, asText := slog.New(slog.NewJSONHandler(jsonFile, nil)), slog.New(slog.NewTextHandler(textFile, nil))
	asJSON.Info("server started", "port", 8080)
	asText.Info("server started", "port", 8080)
	spanFile, _ := os.Create("../stdouttrace.jsonl")
	exporter, _ := stdouttrace.New(stdouttrace.WithWriter(spanFile))
	tracer := trace.NewTracerProvider(trace.WithSyncer(exporter)).Tracer("shop")
	for line := range bytes.Lines(data) {
		var record map[string]any
		json.Unmarshal(line, &record)
		asJSON.WithGroup("llm").Info("llm call", "record", record)
		asText.Info("llm call", "record", string(bytes.TrimSpace(line)))
		_, span := tracer.Start(context.Background(), "chat")
		for name, value := range record {
			text, isText := value.(string)
			if !isText {
				written, _ := json.Marshal(value)
				text = string(written)
			}
			span.SetAttributes(attribute.String("samebytes."+name, text))
		}
		span.End()
	}
}
