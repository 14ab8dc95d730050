package probe

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// tap sits between the SDK's client and its transport, to get at tools/list as it is on the wire. The SDK's
// types turn an omitted readOnlyHint into false, leave out tools that they dislike, and cannot tell an empty
// cursor from none.
type tap struct {
	mcp.Connection
	link  link
	abort context.CancelCauseFunc
	// broken is set if the server's side of the connection ends before ours.
	broken, closed atomic.Bool

	mu      sync.Mutex
	pending map[jsonrpc.ID]string // the method of each request that awaits its answer
	strays  int
	cursor  *string
	page    json.RawMessage
}

// Connect makes the tap an mcp.Transport.
func (t *tap) Connect(ctx context.Context) (mcp.Connection, error) {
	var err error
	t.pending = map[jsonrpc.ID]string{}
	t.Connection, err = t.link.transport().Connect(ctx)
	return t, err
}

// listTools returns one page as the server wrote it.
func (t *tap) listTools(ctx context.Context, session *mcp.ClientSession, cursor *string) (json.RawMessage, error) {
	t.mu.Lock()
	t.cursor = cursor
	t.mu.Unlock()
	_, err := session.ListTools(ctx, &mcp.ListToolsParams{})
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.page, err
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		if err := t.sending(request); err != nil {
			return err
		}
	}
	err := t.Connection.Write(ctx, message)
	if _, onPipe := errors.AsType[*fs.PathError](err); onPipe {
		t.lost()
	}
	return err
}

func (t *tap) lost() {
	if !t.closed.Load() {
		t.broken.Store(true)
	}
}

func (t *tap) Close() error {
	t.closed.Store(true)
	return t.Connection.Close()
}

func (t *tap) sending(request *jsonrpc.Request) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending[request.ID] = request.Method
	if request.Method != "tools/list" || t.cursor == nil {
		return nil
	}
	params := object{}
	if err := json.Unmarshal(request.Params, &params); err != nil {
		return err
	}
	params["cursor"] = *t.cursor
	request.Params, err = json.Marshal(params)
	return err
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	if err != nil {
		if errors.Is(err, io.EOF) {
			t.lost()
		}
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok && t.pending[response.ID] != "" {
		t.received(response)
	} else if t.strays++; t.strays > maxMessages {
		t.abort(errFlood)
		return nil, errFlood
	}
	return message, nil
}

func (t *tap) received(response *jsonrpc.Response) {
	method := t.pending[response.ID]
	delete(t.pending, response.ID)
	if response.Error != nil {
		return
	}
	switch method {
	case "tools/list":
		t.page, response.Result = response.Result, json.RawMessage(`{"tools":[]}`)
	case "initialize":
		var hello struct{ ProtocolVersion string }
		if json.Unmarshal(response.Result, &hello) == nil {
			t.link.negotiated(hello.ProtocolVersion)
		}
	}
}
