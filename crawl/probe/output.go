package probe

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// stdoutFilter passes on the lines that are protocol messages, and counts those that are a server's logging.
type stdoutFilter struct {
	protocol io.Writer
	abort    context.CancelCauseFunc

	line       []byte
	total      int
	strays     int
	firstStray string
}

func (f *stdoutFilter) Write(p []byte) (int, error) {
	if f.total += len(p); f.total > maxBytes {
		f.abort(errFlood)
		return 0, errFlood
	}
	for piece := range bytes.Lines(p) {
		if f.line = append(f.line, piece...); piece[len(piece)-1] == '\n' {
			f.flush()
		}
	}
	if f.strays > maxMessages {
		f.abort(errFlood)
		return 0, errFlood
	}
	return len(p), nil
}

func (f *stdoutFilter) flush() {
	line := bytes.TrimSpace(bytes.TrimPrefix(f.line, []byte("\uFEFF")))
	f.line = f.line[:0]
	if len(line) == 0 {
		return
	}
	if _, err := jsonrpc.DecodeMessage(line); err == nil {
		_, _ = f.protocol.Write(append(line, '\n')) // fails only once the client has gone
		return
	}
	if f.strays++; f.strays == 1 {
		f.firstStray = fmt.Sprintf("%.120q", line)
	}
}

func (f *stdoutFilter) noise() string {
	if f.strays == 0 {
		return ""
	}
	return fmt.Sprintf("the server logs to stdout, which breaks some clients; lines that were not JSON-RPC: %d, the first %s", f.strays, f.firstStray)
}

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

const (
	tailBytes = 2000
	tailLines = 12
)

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	if extra := len(t.kept) - tailBytes; extra > 0 {
		t.kept = append(t.kept[:0], t.kept[extra:]...)
	}
	return len(p), nil
}

func (t *tail) lastLines() string {
	text := strings.TrimSpace(strings.ReplaceAll(string(t.kept), "\r\n", "\n"))
	if text == "" {
		return ""
	}
	lines := strings.Split(text, "\n")
	return "  " + strings.Join(lines[max(0, len(lines)-tailLines):], "\n  ")
}
