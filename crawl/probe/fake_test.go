package probe

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// TestMain turns the test binary into a server when it is given the name of a behaviour.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "fake" {
		serveStdio(os.Args[2], os.Args[3:])
		return
	}
	os.Exit(m.Run())
}

func fake(behaviour string, args ...string) Command {
	return Command{Args: append([]string{os.Args[0], "fake", behaviour}, args...), Unconfined: true}
}

type request struct {
	ID     json.RawMessage
	Method string
	Params struct{ Cursor *string }
}

func serveStdio(behaviour string, args []string) {
	misbehaveAtStart(behaviour, args)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var asked request
		if json.Unmarshal(lines.Bytes(), &asked) == nil && asked.ID != nil {
			fmt.Print(respond(behaviour, asked, args), "\r\n")
		}
	}
}

func misbehaveAtStart(behaviour string, args []string) {
	switch behaviour {
	case "logs":
		fmt.Println("listening on stdio\n{\"level\":\"info\"}")
	case "exits":
		fmt.Fprintln(os.Stderr, "ORCHARD_KEY is required")
		os.Exit(7)
	case "hangs":
		time.Sleep(time.Hour)
	case "spawns":
		if exec.Command(os.Args[0], "fake", "hangs", args[0]).Start() != nil {
			os.Exit(1)
		}
	case "floods":
		for {
			fmt.Print(strings.Repeat(args[0], 1<<12))
		}
	}
}

func respond(behaviour string, asked request, args []string) string {
	reply := func(key, value string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%q:%s}`, asked.ID, key, value)
	}
	switch {
	case asked.Method == "initialize" && behaviour != "stateless" && behaviour != "refuses":
		return reply("result", `{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"orchard","version":"3"}}`)
	case asked.Method == "server/discover" && behaviour == "stateless":
		return reply("result", `{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}`)
	case asked.Method == "tools/list" && behaviour != "toolless":
		return reply("result", page(behaviour, asked.Params.Cursor, args))
	}
	return reply("error", `{"code":-32601,"message":"no such method"}`)
}

func page(behaviour string, cursor *string, args []string) string {
	switch {
	case behaviour == "reports":
		names, _ := json.Marshal(surroundings(args[0], args[1]))
		return `{"tools":` + string(names) + `}`
	case behaviour == "loops":
		return `{"tools":[{"name":"count"}],"nextCursor":"again"}`
	case behaviour == "ends-empty":
		return `{"tools":[{"name":"count"}],"nextCursor":""}`
	case cursor == nil:
		return `{"tools":[{"name":"count","annotations":{"readOnlyHint":false}}],"nextCursor":""}`
	case *cursor == "":
		return `{"tools":[{"name":"fell","annotations":{"destructiveHint":true}}],"nextCursor":"last"}`
	}
	return `{"tools":[{"name":"water"}],"nextCursor":null}`
}

// surroundings lists, as tools, what the server was able to do with the test's own folder and listener.
func surroundings(dir, address string) []object {
	_, dialErr := net.DialTimeout("tcp", address, time.Second)
	able := map[string]bool{
		"dial":    dialErr == nil,
		"write":   os.WriteFile(filepath.Join(dir, "mark"), nil, 0o600) == nil,
		"scratch": os.WriteFile(filepath.Join(os.Getenv("HOME"), "mark"), nil, 0o600) == nil,
		"inherit": os.Getenv("ORCHARD_PRIVATE") != "",
		"given":   os.Getenv("ORCHARD_GIVEN") != "",
	}
	var tools []object
	for name, could := range able {
		if could {
			tools = append(tools, object{"name": name})
		}
	}
	return tools
}

func names(answer *Answer) string {
	var found []string
	for _, tool := range answer.Tools {
		found = append(found, tool.Name)
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func mustList(t *testing.T, server Server) *Answer {
	t.Helper()
	answer, err := List(t.Context(), server, Options{Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("want an error with %q, got: %v", phrase, err)
		}
	}
}
