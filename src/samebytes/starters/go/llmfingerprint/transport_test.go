package llmfingerprint

import (
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

const (
	sentBody   = `{"model": "asked", "Model": "other", "temperature": 1.0, "input": "secret é"}`
	plainReply = `{"model": "answered", "usage": {"input_tokens": 3}}`
	firstEvent = `data: {"message": {"model": "first", "usage": {"in": 3}}}` + "\n\n"
)

// A rig is a server on loopback, and a client that records its calls.
type rig struct {
	*testing.T
	url     string
	client  *http.Client
	bodies  chan string
	records chan Record
}

func newRig(t *testing.T, respond http.HandlerFunc) *rig {
	t.Setenv("SAMEBYTES_KEY", "")
	r := &rig{T: t, bodies: make(chan string, 9), records: make(chan Record, 9)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.bodies <- string(body)
		respond(w, request)
	}))
	t.Cleanup(server.Close)
	r.url = server.URL + "/v1/messages"
	r.client = &http.Client{Transport: &Transport{Sink: func(record Record) { r.records <- record }}}
	return r
}

func (r *rig) request(ctx context.Context, body string) *http.Request {
	// A reader that net/http does not know, and so can read only once.
	once := struct{ io.Reader }{strings.NewReader(body)}
	request, _ := http.NewRequestWithContext(ctx, "POST", r.url+"?key=secret", once)
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	return request
}

func (r *rig) send(request *http.Request) io.ReadCloser {
	r.Helper()
	response, err := r.client.Do(request)
	if err != nil {
		r.Fatal(err)
	}
	return response.Body
}

func (r *rig) read(body io.Reader, want string) {
	r.Helper()
	got := make([]byte, len(want))
	if _, err := io.ReadFull(body, got); err != nil || string(got) != want {
		r.Fatalf("read %q, %v; want %q", got, err, want)
	}
}

// onlyRecord waits for a record, and checks its JSON for each piece.
func (r *rig) onlyRecord(pieces ...string) {
	r.Helper()
	select {
	case record := <-r.records:
		line, _ := json.Marshal(record)
		for _, piece := range pieces {
			if !strings.Contains(string(line), piece) {
				r.Errorf("%s lacks %s", line, piece)
			}
		}
		if strings.Contains(string(line), "secret") || len(r.records) > 0 {
			r.Errorf("%s holds a secret, or is one of %d records", line, len(r.records)+1)
		}
	case <-time.After(time.Minute):
		r.Fatal("no record")
	}
}

func plain(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", jsonType)
	io.WriteString(w, plainReply)
}

// stream sends the first event, and then each piece when it is given. An empty one cuts it off.
func stream(pieces chan string) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", streamType)
		for piece, more := firstEvent, true; more; {
			if piece == "" {
				panic(http.ErrAbortHandler)
			}
			io.WriteString(w, piece)
			w.(http.Flusher).Flush()
			select {
			case piece, more = <-pieces:
			case <-request.Context().Done():
				return
			}
		}
	}
}

func TestACallHasOneRecordOfWhatWasSent(t *testing.T) {
	r := newRig(t, plain)
	r.url = strings.Replace(r.url, "//", "//user:secret@", 1)
	request := r.request(t.Context(), sentBody)
	request.Header.Set("samebytes-template-version", "support@12")
	request.Header.Set("samebytes-case", "refund")
	request.Header.Set("samebytes-session", "s1")
	request.Header.Set("x-stainless-retry-count", "1")
	body := r.send(request)
	r.read(body, plainReply)
	body.Close()
	if got := <-r.bodies; got != sentBody {
		t.Errorf("sent %s", got)
	}
	fingerprint, _ := Fingerprint([]byte(sentBody))
	r.onlyRecord(
		fmt.Sprintf(`{"request_fp":%q,"template_version":"support@12",`, fingerprint),
		`"requested_model":"asked","response_model":"answered","time":"2`,
		`/v1/messages","case":"refund","session":"s1","attempt":2,"status":200,"usage":{"input_tokens":3}}`,
	)
}

func TestARecordHasAnOutlineIfThereIsAKey(t *testing.T) {
	r := newRig(t, plain)
	t.Setenv("SAMEBYTES_KEY", "set")
	for given, key := range map[string]string{"": "set", "given": "given"} {
		r.client.Transport.(*Transport).Key = given
		r.send(r.request(t.Context(), sentBody)).Close()
		outline, _ := OutlineText([]byte(sentBody), key)
		want, _ := json.Marshal(outline)
		r.onlyRecord(`"outline":` + string(want))
	}
}

func TestAStreamIsPassedOnAsItComes(t *testing.T) {
	pieces := make(chan string)
	r := newRig(t, stream(pieces))
	body := r.send(r.request(t.Context(), sentBody))
	r.read(body, firstEvent)
	rest := "event: x\r\n" + `data:{"content_block":{"type":"fallback","to":{"model":"é"}}}` + "\r\n\r\n" +
		`data: {"usage": {"in": null, "out": 5}}` + "\n\ndata: [DONE]\n\n"
	for i := range len(rest) {
		pieces <- rest[i : i+1]
		r.read(body, rest[i:i+1])
	}
	if len(r.records) > 0 {
		t.Error("recorded before the end")
	}
	close(pieces)
	if tail, err := io.ReadAll(body); err != nil || len(tail) > 0 {
		t.Errorf("read %q, %v", tail, err)
	}
	r.onlyRecord(`"response_model":"é"`, `"usage":{"in":3,"out":5}`)
}

func TestEventsAreReadByTheStandard(t *testing.T) {
	const events = "\ufeffdata: {\"model\":\n: a comment\n" + `data: "m", "text": "\ud83e"}` + "\n\n" +
		`data:{"usage": {"in": 3}}` + "\n\n"
	for _, end := range []string{"\n", "\r", "\r\n"} {
		r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", streamType)
			io.WriteString(w, strings.ReplaceAll(events, "\n", end))
		})
		io.ReadAll(iotest.OneByteReader(r.send(r.request(t.Context(), sentBody))))
		r.onlyRecord(`"response_model":"m"`, `"usage":{"in":3}`)
	}
}

func TestGeminiAndBedrockAreRead(t *testing.T) {
	frame := func(text string) string {
		return fmt.Sprintf("\x00\x00\x00%c\x00\x00\x00\x07sum.headers%ssum.", len(text)+23, text)
	}
	wrapped := base64.StdEncoding.EncodeToString([]byte(`{"message": {"model": "served"}}`))
	for _, c := range []struct{ path, mediaType, reply string }{
		{"/models/a:0:streamGenerateContent", jsonType, `[{"modelVersion": "served"}, {"usageMetadata": {"in": 3}}]`},
		{"/model/a%3A0/converse-stream", awsType, frame(`{"bytes": "`+wrapped+`"}`) + frame(`{"usage": {"in": 3}}`)},
	} {
		r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.mediaType)
			io.WriteString(w, c.reply)
		})
		r.url += c.path
		io.ReadAll(iotest.OneByteReader(r.send(r.request(t.Context(), "{}"))))
		r.onlyRecord(`"requested_model":"a:0","response_model":"served"`, `"usage":{"in":3}`)
	}
}

func TestAResponseThatTheCallerUnzipsIsRead(t *testing.T) {
	for mediaType, text := range map[string]string{jsonType: plainReply, streamType: "data: " + plainReply + "\n\n"} {
		r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			w.Header().Set("Content-Encoding", "gzip")
			zipper := gzip.NewWriter(w)
			io.WriteString(zipper, text)
			zipper.Close()
		})
		request := r.request(t.Context(), sentBody)
		request.Header.Set("Accept-Encoding", "gzip")
		body := r.send(request)
		unzipped, err := gzip.NewReader(body)
		if err != nil {
			t.Fatal(err)
		}
		r.read(unzipped, text)
		body.Close()
		r.onlyRecord(`"response_model":"answered"`, `"usage":{"input_tokens":3}`)
	}
}

func TestIdleConnectionsCanBeClosed(t *testing.T) {
	r := newRig(t, plain)
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if got.Reused {
			t.Error("the connection was kept")
		}
	}})
	for range 2 {
		io.ReadAll(r.send(r.request(ctx, sentBody)))
		r.client.CloseIdleConnections()
	}
}

func TestACallWhoseBodyStallsCanBeCancelled(t *testing.T) {
	r := newRig(t, plain)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	request := r.request(ctx, "")
	request.Body, _ = io.Pipe()
	if _, err := r.client.Do(request); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAStreamThatEndsEarlyIsRecordedOnce(t *testing.T) {
	for _, ending := range []string{"closed", "cancelled", "cut off"} {
		t.Run(ending, func(t *testing.T) {
			pieces := make(chan string)
			r := newRig(t, stream(pieces))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			body := r.send(r.request(ctx, sentBody))
			r.read(body, firstEvent)
			switch ending {
			case "closed":
				body.Close()
			case "cancelled":
				cancel()
			case "cut off":
				pieces <- ""
				if _, err := io.ReadAll(body); err != io.ErrUnexpectedEOF {
					t.Errorf("got %v", err)
				}
			}
			r.onlyRecord(`"response_model":"first"`)
			if body.Close(); len(r.records) > 0 {
				t.Error("recorded again")
			}
		})
	}
}

func TestACallWithNoResponseIsRecorded(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if _, err := r.client.Do(r.request(t.Context(), sentBody)); err == nil {
		t.Error("the call did not fail")
	}
	r.onlyRecord(`"request_fp":"sha256:`, `"response_model":null`, `/v1/messages"}`)
}

func TestAPromptCutInsideAnEmojiIsSentAndLeavesATrace(t *testing.T) {
	r := newRig(t, plain)
	cut := `{"model": "m", "input": "secret\ud83e"}`
	body := r.send(r.request(t.Context(), cut))
	r.read(body, plainReply)
	body.Close()
	if got := <-r.bodies; got != cut {
		t.Errorf("sent %s", got)
	}
	r.onlyRecord(`"request_fp":null`, `"requested_model":"m"`, `"refused":"lone-surrogate"`)
}

func TestASinkThatPanicsDoesNotFailTheCall(t *testing.T) {
	r := newRig(t, plain)
	r.client.Transport = &Transport{Sink: func(Record) { panic("broken") }}
	if got, err := io.ReadAll(r.send(r.request(t.Context(), sentBody))); string(got) != plainReply || err != nil {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestListingsAndUploadsAreLeftAlone(t *testing.T) {
	r := newRig(t, plain)
	listing, upload := r.request(t.Context(), ""), r.request(t.Context(), sentBody)
	listing.Method, listing.Body = "GET", nil
	upload.Header.Set("Content-Type", "application/octet-stream")
	r.send(listing).Close()
	r.send(upload).Close()
	if len(r.records) > 0 {
		t.Errorf("recorded %v", <-r.records)
	}
}
