package llmfingerprint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"
)

// A Record is one line of a samebytes log. It holds no prompt text.
type Record struct {
	RequestFP       *string `json:"request_fp"` // nil when the body has no fingerprint
	TemplateVersion *string `json:"template_version"`
	RequestedModel  *string `json:"requested_model"`
	ResponseModel   *string `json:"response_model"`

	Refused string         `json:"refused,omitempty"` // the Code of the body's Refusal
	Time    time.Time      `json:"time"`
	URL     string         `json:"url"`
	Case    string         `json:"case,omitempty"`
	Session string         `json:"session,omitempty"`
	Attempt int            `json:"attempt,omitempty"`
	Status  int            `json:"status,omitempty"` // 0 when no response came
	Usage   map[string]any `json:"usage,omitempty"`
}

// A Transport is an http.RoundTripper that records the bytes which an SDK really sends.
type Transport struct {
	// Sink gets one record for each JSON request, when its response ends, is closed or fails.
	// It may be called from several goroutines at once. If it panics, the call goes on.
	Sink func(Record)
	// Base makes the calls. If it is nil, http.DefaultTransport does.
	Base http.RoundTripper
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

	c := &call{sink: t.Sink, body: body, record: begin(request)}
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

func begin(request *http.Request) Record {
	// The rest of a URL may hold a key.
	place := url.URL{Scheme: request.URL.Scheme, Host: request.URL.Host, Path: request.URL.Path, RawPath: request.URL.RawPath}
	record := Record{
		Time:    time.Now().UTC().Truncate(time.Millisecond),
		URL:     place.String(),
		Case:    request.Header.Get("samebytes-case"),
		Session: request.Header.Get("samebytes-session"),
	}
	if version := request.Header.Get("samebytes-template-version"); version != "" {
		record.TemplateVersion = &version
	}
	if retries, err := strconv.ParseUint(request.Header.Get("x-stainless-retry-count"), 10, 16); err == nil {
		record.Attempt = int(retries) + 1
	}
	return record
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

	var refusal *Refusal
	if fingerprint, err := Fingerprint(c.body); errors.As(err, &refusal) {
		c.record.Refused = refusal.Code
	} else {
		c.record.RequestFP = &fingerprint
	}
	if c.framing != nil {
		c.framing.Close()
	}
	if model, ok := at(parse(c.body), "model").(string); ok {
		c.record.RequestedModel = &model
	}
	c.record.ResponseModel, c.record.Usage = c.reply.model, c.reply.usage
	c.sink(c.record)
}

func mediaType(header http.Header) string {
	name, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return name
}
