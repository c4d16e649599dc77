package llmfingerprint

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"io"
	"net/http"
)

const (
	jsonType   = "application/json"
	streamType = "text/event-stream"
	awsType    = "application/vnd.amazon.eventstream"
)

var byteOrderMark = []byte("\ufeff")

// newFraming returns a writer that cuts a response into JSON texts, and holds only the one that
// is unfinished. Closing it gives the last. It is nil for a response that holds no JSON.
func newFraming(header http.Header, found func(text []byte)) io.WriteCloser {
	var framing io.WriteCloser
	switch mediaType(header) {
	case jsonType:
		framing = &wholeText{found: found}
	case streamType:
		framing = &serverSentEvents{found: found}
	case awsType:
		framing = &awsEventStream{found: found}
	default:
		return nil
	}
	// net/http unzips a response, and removes this header, unless the caller asked for gzip itself.
	if header.Get("Content-Encoding") == "gzip" {
		return &wholeText{found: func(zipped []byte) {
			if unzipped, err := gzip.NewReader(bytes.NewReader(zipped)); err == nil {
				io.Copy(framing, unzipped) // If it was cut off, what came still counts.
			}
			framing.Close()
		}}
	}
	return framing
}

type wholeText struct {
	bytes.Buffer
	found func([]byte)
}

func (w *wholeText) Close() error {
	w.found(bytes.TrimPrefix(w.Bytes(), byteOrderMark))
	return nil
}

// serverSentEvents follows WHATWG's HTML standard, but that an unfinished last event counts too.
type serverSentEvents struct {
	found      func([]byte)
	line, data []byte
	afterCR    bool
}

func (s *serverSentEvents) Write(chunk []byte) (int, error) {
	for _, b := range chunk {
		switch {
		case b == '\n' && s.afterCR:
		case b == '\n' || b == '\r':
			s.endLine()
		default:
			s.line = append(s.line, b)
		}
		s.afterCR = b == '\r'
	}
	return len(chunk), nil
}

func (s *serverSentEvents) Close() error {
	s.endLine()
	s.endLine()
	return nil
}

func (s *serverSentEvents) endLine() {
	line := bytes.TrimPrefix(s.line, byteOrderMark)
	if data, isData := bytes.CutPrefix(line, []byte("data:")); isData {
		s.data = append(append(s.data, data...), '\n')
	} else if len(line) == 0 {
		s.found(s.data)
		s.data = s.data[:0]
	}
	s.line = s.line[:0]
}

// Bedrock's frames: the length, the headers' length, a checksum, headers, JSON, a checksum.
type awsEventStream struct {
	found func([]byte)
	held  []byte
}

func (s *awsEventStream) Write(chunk []byte) (int, error) {
	for s.held = append(s.held, chunk...); len(s.held) >= 16; {
		length, headers := int64(binary.BigEndian.Uint32(s.held)), int64(binary.BigEndian.Uint32(s.held[4:]))
		if length < 16+headers || length > int64(len(s.held)) {
			break
		}
		text := s.held[12+headers : length-4]
		var wrapper struct{ Bytes []byte } // InvokeModel wraps the model's own events.
		if json.Unmarshal(text, &wrapper); wrapper.Bytes != nil {
			text = wrapper.Bytes
		}
		s.found(text)
		s.held = s.held[length:]
	}
	return len(chunk), nil
}

func (s *awsEventStream) Close() error { return nil }
