package extract

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// host is a working server, into which bad source is put at the places named TOP and NAME.
type host struct{ file, text string }

// Each host has a tool "sound" that bad source must not hide, and a second one that NAME names.
var hosts = map[string]host{
	"typescript": {"index.ts", `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
const server = new McpServer({ name: "app" });
server.tool("sound", run);
TOP
server.tool(NAME, run);
`},
	"python": {"server.py", `from mcp.server.fastmcp import FastMCP
mcp = FastMCP("app")
mcp.add_tool(run, name="sound")
TOP
mcp.add_tool(run, name=NAME)
`},
	"go": {"main.go", `package main
import "github.com/modelcontextprotocol/go-sdk/mcp"
func main() {
	s := mcp.NewServer(nil, nil)
	s.AddTool(&mcp.Tool{Name: "sound"}, nil)
	s.AddTool(&mcp.Tool{Name: NAME}, nil)
}
TOP
`},
	"csharp": {"Program.cs", `using ModelContextProtocol.Server;
class Program {
	static void Main() {
		McpServerTool.Create(() => "", new McpServerToolCreateOptions { Name = "sound" });
		McpServerTool.Create(() => "", new McpServerToolCreateOptions { Name = NAME });
	}
	TOP
}
`},
	"java": {"App.java", `import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema.Tool;
class App {
	public static void main(String[] args) {
		var server = McpServer.sync(transport);
		server.tool(new Tool("sound", "", ""), null);
		server.tool(new Tool(NAME, "", ""), null);
	}
	TOP
}
`},
	"kotlin": {"Main.kt", `import io.modelcontextprotocol.kotlin.sdk.server.Server
fun main() {
	val server = Server(info, options)
	server.addTool("sound", "") { answer() }
	server.addTool(NAME, "") { answer() }
}
TOP
`},
	"rust": {"src/main.rs", `use rmcp::{model::*, ServerHandler};
struct App;
impl ServerHandler for App {
	async fn list_tools(&self) -> Result<ListToolsResult, ErrorData> {
		let mut tools = vec![Tool::new("sound", "", schema())];
		tools.push(Tool::new(NAME, "", schema()));
		Ok(ListToolsResult { tools, next_cursor: None })
	}
}
TOP
`},
}

// functionForms define, in each language, a function without parameters that returns an expression.
var functionForms = map[string]string{
	"typescript": "function %s() { return %s; }\n",
	"python":     "def %s():\n    return %s\n",
	"go":         "func %s() string { return %s }\n",
	"csharp":     "static string %s() { return %s; }\n",
	"java":       "static String %s() { return %s; }\n",
	"kotlin":     "fun %s(): String { return %s }\n",
	"rust":       "fn %s() -> String { %s }\n",
}

func (h host) with(top, name string) map[string]string {
	return map[string]string{h.file: strings.NewReplacer("TOP", top, "NAME", name).Replace(h.text)}
}

func scanTexts(t *testing.T, texts ...map[string]string) *Result {
	t.Helper()
	files := fstest.MapFS{}
	for _, group := range texts {
		for name, text := range group {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return fixture{}.scan(t, files)
}

// wantAdmitted wants a partial inventory that says where it stopped, and that keeps the named tools.
func wantAdmitted(t *testing.T, result *Result, tools ...string) {
	t.Helper()
	if result.Inventory != Partial || hasReason(result, "internal_error") {
		t.Errorf("the inventory is %s, with the reasons %v", result.Inventory, result.Reasons)
	}
	if !slices.ContainsFunc(result.Reasons, func(r Reason) bool { return r.File != "" && r.Line > 0 }) {
		t.Errorf("no reason has a place: %v", result.Reasons)
	}
	wantTools(t, result, tools...)
}

func wantTools(t *testing.T, result *Result, names ...string) {
	t.Helper()
	for _, name := range names {
		if !slices.ContainsFunc(result.Tools, func(tool Tool) bool { return tool.Name == name }) {
			t.Errorf("%s is not listed; the inventory is %s, with the reasons %v", name, result.Inventory, result.Reasons)
		}
	}
}

func eachHost(t *testing.T, test func(t *testing.T, h host, define func(name, result string) string)) {
	for _, language := range slices.Sorted(maps.Keys(hosts)) {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			test(t, hosts[language], func(name, result string) string { return fmt.Sprintf(functionForms[language], name, result) })
		})
	}
}

func TestHostsAreCompleteWithoutBadSource(t *testing.T) {
	eachHost(t, func(t *testing.T, h host, define func(string, string) string) {
		result := scanTexts(t, h.with(define("name", `"second"`), "name()"))
		if wantTools(t, result, "sound", "second"); result.Inventory != Complete {
			t.Errorf("the inventory is %s: %v", result.Inventory, result.Reasons)
		}
	})
}

func TestSyntaxErrorInARegistrationIsAdmitted(t *testing.T) {
	eachHost(t, func(t *testing.T, h host, _ func(string, string) string) {
		wantAdmitted(t, scanTexts(t, h.with("", `) ] "second" %% [ (`)))
	})
}

func TestTruncatedFileIsAdmitted(t *testing.T) {
	eachHost(t, func(t *testing.T, h host, _ func(string, string) string) {
		before, _, _ := strings.Cut(h.with("", "CUT")[h.file], "CUT")
		wantAdmitted(t, scanTexts(t, map[string]string{h.file: before}))
	})
}

func TestRunawayRecursionIsAdmitted(t *testing.T) {
	eachHost(t, func(t *testing.T, h host, define func(string, string) string) {
		top := define("ping", "pong() + pong()") + define("pong", "ping() + ping()")
		wantAdmitted(t, scanTexts(t, h.with(top, "ping()")), "sound")
	})
}

func TestExponentialCallsAreAdmitted(t *testing.T) {
	eachHost(t, func(t *testing.T, h host, define func(string, string) string) {
		top := define("f0", `"x"`)
		for i := range 60 {
			top += define(fmt.Sprint("f", i+1), fmt.Sprintf("f%d() + f%[1]d()", i))
		}
		wantAdmitted(t, scanTexts(t, h.with(top, "f60()")), "sound")
	})
}

func TestLongChainOfCallsIsAdmitted(t *testing.T) {
	eachHost(t, func(t *testing.T, h host, define func(string, string) string) {
		var top strings.Builder
		for i := range 4000 {
			top.WriteString(define(fmt.Sprint("f", i), fmt.Sprintf("f%d()", i+1)))
		}
		wantAdmitted(t, scanTexts(t, h.with(top.String(), "f0()")), "sound")
	})
}

func TestDeepNestingIsAdmitted(t *testing.T) {
	eachHost(t, func(t *testing.T, h host, _ func(string, string) string) {
		wantAdmitted(t, scanTexts(t, h.with("", strings.Repeat("(", 5000)+`"second"`+strings.Repeat(")", 5000))))
	})
}

func TestHugeFileIsAdmitted(t *testing.T) {
	for _, size := range []int{4 << 20, 17 << 20} {
		h := hosts["go"]
		t.Run(fmt.Sprint(size>>20, "MiB"), func(t *testing.T) {
			wantAdmitted(t, scanTexts(t, h.with("var table = []int{"+strings.Repeat("1,", size/2)+"}", `"second"`)))
		})
	}
}

func TestHugeFileBesideTheServerCostsNothing(t *testing.T) {
	generated := map[string]string{"table.go": "package main\nvar table = []int{" + strings.Repeat("1,", 2<<20) + "}"}
	result := scanTexts(t, hosts["go"].with("", `"second"`), generated)
	if wantTools(t, result, "sound", "second"); result.Inventory != Complete {
		t.Errorf("the inventory is %s: %v", result.Inventory, result.Reasons)
	}
}

func TestMinifiedBundleIsAdmitted(t *testing.T) {
	var bundle strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&bundle, "var a%d=u((e,t)=>{t.exports=function(n){return n?a%d()(n-1):e}});", i, i/2)
	}
	bundle.WriteString(`var L=o({method:l("tools/list")}),S=class{setRequestHandler(e,t){w(this,e,t)}};new S().setRequestHandler(L,()=>a1999()(g));`)
	result := scanTexts(t, map[string]string{"package.json": `{"bin": "server.js"}`, "server.js": bundle.String()})
	if result.Inventory != Partial && result.Inventory != Dynamic {
		t.Errorf("the inventory is %s", result.Inventory)
	}
}
