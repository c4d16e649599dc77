package llmfingerprint

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"os"
	"sync"
)

// A Transport is an http.RoundTripper that records the bytes which an SDK really sends.
type Transport struct {
	// Sink gets one record for each JSON request, when its response ends, is closed or fails.
	// It may be called from several goroutines at once. If it panics, the call goes on.
	Sink func(Record)
	// Base makes the calls. If it is nil, http.DefaultTransport does.
	Base http.RoundTripper
	// Key is the outlines' key. If it is empty, the variable SAMEBYTES_KEY is. With neither, a
	// record has no outline.
	Key string
}

func (t *Transport) base() http.RoundTripper {
	if t.Base == nil {
		return http.DefaultTransport
	}
	return t.Base
}

// CloseIdleConnections passes on the call of http.Client's method of that name.
func (t *Transport) CloseIdleConnections() {
	if base, ok := t.base().(interface{ CloseIdleConnections() }); ok {
		base.CloseIdleConnections()
	}
}

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	base := t.base()
	if request.Body == nil || request.Body == http.NoBody || mediaType(request.Header) != jsonType {
		return base.RoundTrip(request) // no call to a model, such as a listing or an upload
	}
	body, err := readBody(request)
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(body))

	c := &call{sink: t.Sink, key: cmp.Or(t.Key, os.Getenv("SAMEBYTES_KEY")), body: body, record: begin(request)}
	response, err := base.RoundTrip(request)
	if err != nil {
		c.finish()
		return response, err
	}
	c.record.Status, c.framing = response.StatusCode, newFraming(response.Header, c.reply.read)
	if response.Body == nil { // as from a mock
		c.finish()
		return response, nil
	}
	// A caller may cancel the context and never touch the body again.
	response.Body = &followedBody{response.Body, c, context.AfterFunc(request.Context(), c.finish)}
	return response, nil
}

// readBody gives up when the call is cancelled, since a body may be a pipe that stalls.
func readBody(request *http.Request) ([]byte, error) {
	source := request.Body
	unwatch := context.AfterFunc(request.Context(), func() { source.Close() })
	body, err := io.ReadAll(source)
	if !unwatch() {
		return nil, context.Cause(request.Context())
	}
	source.Close()
	return body, err
}

// followedBody shows each chunk to the call on its way to the reader.
type followedBody struct {
	io.ReadCloser
	call    *call
	unwatch func() bool
}

func (b *followedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.call.feed(p[:n])
	if err != nil {
		b.end()
	}
	return n, err
}

func (b *followedBody) Close() error {
	defer b.end()
	return b.ReadCloser.Close()
}

func (b *followedBody) end() {
	b.unwatch()
	b.call.finish()
}

type call struct {
	sink   func(Record)
	key    string
	body   []byte
	record Record

	lock     sync.Mutex     // a body may be closed while it is being read
	framing  io.WriteCloser // nil without a response that can be read
	reply    reply
	finished bool
}

func (c *call) feed(chunk []byte) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if !c.finished && c.framing != nil {
		c.framing.Write(chunk)
	}
}

func (c *call) finish() {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.finished {
		return
	}
	c.finished = true
	defer func() {
		if cause := recover(); cause != nil { // It may quote a prompt, so only its type is told.
			slog.Warn("a call was not recorded", "panic", fmt.Sprintf("%T", cause))
		}
	}()

	c.record.describe(c.body, c.key)
	if c.framing != nil {
		c.framing.Close()
	}
	c.record.ResponseModel, c.record.Usage = c.reply.model, c.reply.usage
	c.sink(c.record)
}

func mediaType(header http.Header) string {
	name, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return name
}
