package probe

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// fakeHTTP answers as the stdio fake does, and insists on the headers that the protocol requires.
func fakeHTTP(behaviour, revision string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var asked request
		switch err := json.NewDecoder(r.Body).Decode(&asked); {
		case err != nil || asked.Method != "initialize" && r.Header.Get("MCP-Protocol-Version") != revision:
			w.WriteHeader(http.StatusBadRequest)
		case asked.Method == "initialize" && behaviour == "stateless":
			http.Error(w, "missing header", http.StatusBadRequest)
		case asked.ID == nil:
			w.WriteHeader(http.StatusAccepted)
		default:
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, respond(behaviour, asked, nil))
		}
	}
}

func TestHTTPUnderBothRevisions(t *testing.T) {
	for behaviour, revision := range map[string]string{"plain": "2025-06-18", "stateless": "2026-07-28"} {
		answer := mustList(t, Endpoint{URL: serve(t, fakeHTTP(behaviour, revision))})
		if diff := cmp.Diff(threePages, answer.Tools); diff != "" || answer.Protocol != revision {
			t.Errorf("%s: protocol %s\n%s", behaviour, answer.Protocol, diff)
		}
	}
}

func TestAgainstTheOfficialServer(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "orchard"}, &mcp.ServerOptions{PageSize: 1})
	for _, name := range []string{"count", "fell", "water"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: object{"type": "object"}}, nil)
	}
	for stateless, revision := range map[bool]string{false: handshakeRevision, true: statelessRevision} {
		handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: stateless})
		answer, err := List(t.Context(), Endpoint{URL: serve(t, handler.ServeHTTP)}, Options{Timeout: time.Minute, Stateless: stateless})
		if err != nil || names(answer) != "count fell water" || answer.Protocol != revision || answer.ServerName != "orchard" {
			t.Errorf("stateless %v: %+v, %v", stateless, answer, err)
		}
	}
}

func TestAuthorisation(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer right" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fakeHTTP("plain", "2025-06-18")(w, r)
	})
	mustList(t, Endpoint{address, http.Header{"Authorization": {"Bearer right"}}})
	_, err := List(t.Context(), Endpoint{URL: address}, Options{Timeout: time.Minute})
	wantError(t, err, "wants authorisation (HTTP 401)", "--header-env Authorization=")
	_, err = List(t.Context(), Endpoint{address, http.Header{"Authorization": {"Bearer wrong"}}}, Options{Timeout: time.Minute})
	wantError(t, err, "did not accept the headers")
}

func TestCredentialsStayWithTheirServer(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another origin was followed") })
	for name, handler := range map[string]http.HandlerFunc{
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		},
		"echo": func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":%q}}`, r.Header.Get("Authorization"))
		},
	} {
		endpoint := Endpoint{serve(t, handler) + "/mcp?key=private-key", http.Header{"Authorization": {"Bearer private-token"}}}
		if _, err := List(t.Context(), endpoint, Options{Timeout: time.Minute}); err == nil || strings.Contains(err.Error(), "private") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestHTTPFaultsNameTheirCause(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	endless := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for padding := strings.Repeat(" ", 1<<16); ; {
			if _, err := io.WriteString(w, padding); err != nil {
				return
			}
		}
	})
	for address, phrase := range map[string]string{
		closed.URL:              "cannot reach",
		serve(t, http.NotFound): "HTTP 404",
		endless:                 "floods",
		"orchard/mcp":           "full http:// or https://",
		strings.Replace(closed.URL, "//", "//user:word@", 1): "--header-env",
	} {
		_, err := List(t.Context(), Endpoint{URL: address}, Options{Timeout: time.Minute})
		wantError(t, err, phrase)
	}
}

func TestAStalledResponseMeetsTheTimeLimit(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	_, err := List(t.Context(), Endpoint{URL: address}, Options{Timeout: 200 * time.Millisecond})
	wantError(t, err, "within 200ms")
}
