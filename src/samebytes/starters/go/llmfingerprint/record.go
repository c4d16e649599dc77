package llmfingerprint

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Gemini and Vertex, Bedrock, and Azure name the model in the path.
var modelInPath = regexp.MustCompile(`/models/([^/]+):\w+$|/model/(.+)/(?:converse|invoke)[a-z-]*$|/deployments/([^/]+)/`)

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
	Outline *Outline       `json:"outline,omitempty"` // nil without a key, or a fingerprint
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
	if found := modelInPath.FindStringSubmatch(request.URL.Path); found != nil {
		model := strings.Join(found[1:], "")
		record.RequestedModel = &model
	}
	if version := request.Header.Get("samebytes-template-version"); version != "" {
		record.TemplateVersion = &version
	}
	if retries, err := strconv.ParseUint(request.Header.Get("x-stainless-retry-count"), 10, 16); err == nil {
		record.Attempt = int(retries) + 1
	}
	return record
}

// describe fills in the members that come from the request's body.
func (r *Record) describe(body []byte, key string) {
	var refusal *Refusal
	if fingerprint, err := Fingerprint(body); errors.As(err, &refusal) {
		r.Refused = refusal.Code
	} else {
		r.RequestFP = &fingerprint
		if key != "" {
			r.Outline, _ = outlineOf(readInOrder(body), key)
		}
	}
	if model, ok := at(parse(body), "model").(string); ok {
		r.RequestedModel = &model
	}
}
