// Package probe asks a running MCP server for its tools/list answer. It never calls a tool.
package probe

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Limits on what a server may send. The longest real lists have a few hundred tools in a few megabytes.
const (
	maxBytes    = 64 << 20
	maxTools    = 100_000
	maxPages    = 10_000
	maxMessages = 10_000 // those that answer no request of ours
)

const (
	handshakeRevision = "2025-11-25"
	statelessRevision = "2026-07-28"
)

var errFlood = fmt.Errorf("the server floods its client: it sent over %d MiB, or over %d messages that answer nothing", maxBytes>>20, maxMessages)

var errHungUp = errors.New("the connection ended early")

// Server is a way to reach a server: a Command or an Endpoint.
type Server interface {
	// open connects for as long as ctx lasts. It calls abort with any fault that the client library would hide.
	open(ctx context.Context, abort context.CancelCauseFunc) (link, error)
}

// link is one connection to a Server.
type link interface {
	transport() mcp.Transport
	// negotiated tells the link which revision the handshake chose.
	negotiated(revision string)
	// close releases everything. It adds what the link knows to a failure, and returns warnings otherwise.
	close(failure error) (warnings []string, err error)
}

// Options tunes List.
type Options struct {
	// Timeout limits the whole exchange.
	Timeout time.Duration
	// Stateless asks under the 2026-07-28 revision alone.
	Stateless bool
}

// List returns every page of the server's tools.
//
// It tries the initialize handshake first and the stateless revision if that is refused. The other order
// would cost a time-out and a restart on older SDKs, which hang or exit on a method that they do not know.
func List(ctx context.Context, server Server, options Options) (*Answer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, options.Timeout,
		fmt.Errorf("the server gave no full answer within %s (--timeout allows longer)", options.Timeout))
	defer cancel()
	if options.Stateless {
		return attempt(ctx, server, statelessRevision)
	}
	answer, err := attempt(ctx, server, handshakeRevision)
	if _, refused := errors.AsType[refusal](err); !refused {
		return answer, err
	}
	answer, statelessErr := attempt(ctx, server, statelessRevision)
	if statelessErr != nil {
		return nil, errors.Join(err, statelessErr)
	}
	return answer, nil
}

// refusal is a failure to connect under one revision, which the other may not meet.
type refusal struct {
	revision string
	cause    error
}

func (r refusal) Error() string {
	return fmt.Sprintf("the server did not accept MCP %s: %v", r.revision, r.cause)
}

func attempt(ctx context.Context, server Server, revision string) (*Answer, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	link, err := server.open(ctx, abort)
	if err != nil {
		return nil, err
	}
	wire := &tap{link: link, abort: abort}
	answer, err := converse(ctx, wire, revision)
	switch {
	case err != nil && ctx.Err() != nil:
		err = context.Cause(ctx)
	case err != nil && wire.broken.Load():
		err = fmt.Errorf("%w: %s", errHungUp, err.Error())
	}
	warnings, err := link.close(err)
	if err != nil {
		return nil, err
	}
	answer.Warnings = append(warnings, answer.Warnings...)
	return answer, nil
}

func converse(ctx context.Context, wire *tap, revision string) (*Answer, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "mcpcensus", Version: "1"}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	if revision == statelessRevision {
		client.AddSendingMiddleware(withoutHandshake)
	}
	session, err := client.Connect(ctx, wire, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		return nil, refusal{revision, err}
	}
	defer session.Close()

	hello := session.InitializeResult()
	answer := &Answer{Protocol: hello.ProtocolVersion}
	if hello.ServerInfo != nil {
		answer.ServerName, answer.ServerVersion = hello.ServerInfo.Name, hello.ServerInfo.Version
	}
	err = followCursors(ctx, session, wire, answer)
	offersTools := hello.Capabilities != nil && hello.Capabilities.Tools != nil
	if rejection, ok := errors.AsType[*jsonrpc.Error](err); ok && rejection.Code == jsonrpc.CodeMethodNotFound && !offersTools {
		answer.warn("the server offers no tools")
		return answer, nil
	}
	return answer, err
}

// withoutHandshake keeps the client from falling back to initialize, which would hide why discovery failed.
func withoutHandshake(next mcp.MethodHandler) mcp.MethodHandler {
	discovery := errors.New("the server does not list " + statelessRevision + " among its revisions")
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if method == "initialize" {
			return nil, discovery
		}
		result, err := next(ctx, method, request)
		if method == "server/discover" && err != nil {
			discovery = err
		}
		return result, err
	}
}

func followCursors(ctx context.Context, session *mcp.ClientSession, wire *tap, answer *Answer) error {
	var cursor *string
	seen := map[string]bool{}
	for range maxPages {
		result, err := wire.listTools(ctx, session, cursor)
		if err != nil {
			return fmt.Errorf("asking for tools/list: %w", err)
		}
		if cursor, err = answer.addPage(result); err != nil || cursor == nil {
			return err
		}
		if seen[*cursor] {
			// Some servers end their list with an empty cursor, and answer that with the first page again.
			if *cursor == "" {
				answer.warn("the server ends its list with an empty nextCursor, which the protocol reads as another page")
				return nil
			}
			return fmt.Errorf("the server's pages loop: it gave the cursor %.80q twice", *cursor)
		}
		seen[*cursor] = true
	}
	return fmt.Errorf("the server's cursors do not end: it gave over %d pages", maxPages)
}
