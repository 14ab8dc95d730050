package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Endpoint is a server that speaks streamable HTTP.
type Endpoint struct {
	URL string
	// Header goes with every request. Redirects to another origin are not followed.
	Header http.Header
}

// String returns the address without its query, where a key may be.
func (e Endpoint) String() string {
	address, _, _ := strings.Cut(e.URL, "?")
	return address
}

func (e Endpoint) open(ctx context.Context, abort context.CancelCauseFunc) (link, error) {
	address, err := url.Parse(e.URL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("--url must be a full http:// or https:// address")
	case address.User != nil:
		return nil, errors.New("--url may not hold a user or a password; pass credentials with --header-env")
	}
	return &httpLink{Endpoint: e, attempt: ctx, abort: abort}, nil
}

type httpLink struct {
	Endpoint
	attempt context.Context
	abort   context.CancelCauseFunc
	read    atomic.Int64

	mu       sync.Mutex
	revision string
	status   int // of the latest POST
}

func (l *httpLink) transport() mcp.Transport {
	return &mcp.StreamableClientTransport{
		Endpoint: l.URL, HTTPClient: &http.Client{Transport: l}, DisableStandaloneSSE: true, MaxEventSize: maxBytes,
	}
}

func (l *httpLink) negotiated(revision string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.revision = revision
}

// RoundTrip adds our headers, and holds the exchange to the limits.
func (l *httpLink) RoundTrip(request *http.Request) (*http.Response, error) {
	// The SDK detaches some requests from its caller, and those would outlast the time limit.
	request = request.Clone(l.attempt)
	for name, values := range l.Header {
		request.Header[name] = values
	}
	l.mu.Lock()
	if l.revision != "" {
		// The SDK would set this, but cannot reach its transport through the tap.
		request.Header.Set("MCP-Protocol-Version", l.revision)
	}
	l.mu.Unlock()
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		l.abort(fmt.Errorf("cannot reach %s: %w", l.Endpoint, err))
		return nil, err
	}
	if request.Method == http.MethodPost {
		l.noteStatus(response)
	}
	response.Body = meteredBody{response.Body, l}
	return response, nil
}

func (l *httpLink) noteStatus(response *http.Response) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.status = response.StatusCode
	if l.status != http.StatusUnauthorized && l.status != http.StatusForbidden {
		return
	}
	advice := "pass credentials with --header-env Authorization=VARIABLE"
	if len(l.Header) > 0 {
		advice = "it did not accept the headers from --header-env"
	}
	l.abort(fmt.Errorf("%s wants authorisation (HTTP %d); %s", l.Endpoint, l.status, advice))
}

type meteredBody struct {
	io.ReadCloser
	link *httpLink
}

func (b meteredBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.link.read.Add(int64(n)) > maxBytes {
		b.link.abort(errFlood)
		return n, errFlood
	}
	return n, err
}

func (l *httpLink) close(failure error) ([]string, error) {
	if failure == nil {
		return nil, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	message := strings.ReplaceAll(failure.Error(), l.URL, l.String())
	for _, values := range l.Header {
		for _, value := range values {
			// A server may quote the token that it refuses, with or without the word Bearer.
			if secret := value[strings.LastIndex(value, " ")+1:]; len(secret) >= 8 {
				message = strings.ReplaceAll(message, secret, "[hidden]")
			}
		}
	}
	if l.status == http.StatusNotFound || l.status == http.StatusMethodNotAllowed {
		message += fmt.Sprintf(" (HTTP %d: is this the streamable HTTP address, which often ends in /mcp? The older HTTP+SSE transport is not supported)", l.status)
	}
	return nil, reworded{failure, message}
}

// reworded is an error under another message.
type reworded struct {
	error
	message string
}

func (r reworded) Error() string { return r.message }
func (r reworded) Unwrap() error { return r.error }
