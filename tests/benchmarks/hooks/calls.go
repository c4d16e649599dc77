// See ../hooks.py.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"syscall"

	"example.com/starter/llmfingerprint"
)

type plain struct{}

func (plain) RoundTrip(*http.Request) (*http.Response, error) {
	reply := io.NopCloser(strings.NewReader(`{"model":"m","usage":{"input_tokens":1}}`))
	return &http.Response{StatusCode: 200, Header: http.Header{"Content-Type": {"application/json"}}, Body: reply}, nil
}

func cpuSeconds() float64 {
	var used syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	return float64(used.Utime.Nano()+used.Stime.Nano()) / 1e9
}

func main() {
	calls, _ := strconv.Atoi(os.Args[1])
	body, _ := os.ReadFile(os.Args[2])
	seconds := func(transport http.RoundTripper) float64 {
		client, start := http.Client{Transport: transport}, cpuSeconds()
		for range calls {
			response, _ := client.Post("http://localhost/v1/messages", "application/json", bytes.NewReader(body))
			io.ReadAll(response.Body)
			response.Body.Close()
		}
		return cpuSeconds() - start
	}
	hooked := &llmfingerprint.Transport{Base: plain{}, Sink: func(r llmfingerprint.Record) { json.Marshal(r) }}
	for range 10 {
		fmt.Println(seconds(hooked) - seconds(plain{}))
	}
}
