package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// TestMain lets the test binary stand in for mcpcensus, under that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "mcpcensus" {
		main()
	}
	m.Run()
}

const checkout = "../.."

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestDocs runs what the manual shows, a page at a time, in a folder with the demo's census.db and a small ./server.
// A command must exit 0, or N if it ends in "# exits N". One that ends in "# needs …" only has its flags checked.
func TestDocs(t *testing.T) {
	root := check(filepath.Abs(checkout))
	pages := append(check(filepath.Glob(filepath.Join(root, "docs", "*.md"))), check(filepath.Glob(filepath.Join(root, "*.md")))...)
	makefile, programs := string(check(os.ReadFile(filepath.Join(root, "Makefile")))), t.TempDir()
	check(0, os.Symlink(check(os.Executable()), filepath.Join(programs, "mcpcensus")))
	t.Setenv("PATH", programs+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	inDemoFolder(t)
	demo := check(os.ReadFile(defaultDB))

	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir())
			check(0, errors.Join(os.WriteFile(defaultDB, demo, 0o666), os.CopyFS("server", orchardFiles)))
			eachCodeBlock(check(os.ReadFile(page)), func(language, code string) {
				switch language {
				case "sql":
					expect(t, exitOK, []string{"query", "--", code})
				case "sh":
					for line := range strings.Lines(strings.ReplaceAll(code, "\\\n", "")) {
						tryLine(t, strings.TrimSpace(line), makefile)
					}
				}
			})
		})
	}
}

func eachCodeBlock(page []byte, use func(language, code string)) {
	check(0, ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(page)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if block, ok := node.(*ast.FencedCodeBlock); ok && entering {
			use(string(block.Language(page)), string(block.Lines().Value(page)))
		}
		return ast.WalkContinue, nil
	}))
}

var exitsComment = regexp.MustCompile(`# exits (\d+)`)

func tryLine(t *testing.T, line, makefile string) {
	t.Helper()
	line = strings.TrimPrefix(line, "bin/")
	switch words := strings.Fields(line); {
	case len(words) < 2:
	case words[0] == "make":
		if !strings.Contains(makefile, "\n"+words[1]+":") {
			t.Errorf("%s: the Makefile has no such target", line)
		}
	case words[0] != "mcpcensus":
	case strings.Contains(line, "# needs "):
		// Help comes after the command is found and its flags are parsed, and before anything is done.
		runShell(t, strings.Replace(line, words[1], words[1]+" --help", 1), exitOK)
	case exitsComment.MatchString(line):
		runShell(t, line, check(strconv.Atoi(exitsComment.FindStringSubmatch(line)[1])))
	default:
		runShell(t, line, exitOK)
	}
}

func runShell(t *testing.T, line string, want int) {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	if output, err := shell.CombinedOutput(); shell.ProcessState.ExitCode() != want {
		t.Errorf("%s: want exit %d, got %v\n%s", line, want, err, output)
	}
}

func TestManualNamesEveryCommandAndView(t *testing.T) {
	page := func(name string) string { return string(check(os.ReadFile(filepath.Join(checkout, "docs", name)))) }
	commands, schema := page("commands.md"), page("schema.md")
	for _, command := range newRoot().Commands() {
		if !command.Hidden && !strings.Contains(commands, "\n## "+command.Name()+"\n\n") {
			t.Errorf("commands.md has no section on %s", command.Name())
		}
	}
	inDemoFolder(t)
	for _, view := range jsonRows(t, "query", `SELECT name FROM main.sqlite_schema WHERE type = 'view' AND name NOT GLOB 'raw_*'`) {
		if !strings.Contains(schema, "`"+view["name"].(string)+"`") {
			t.Errorf("schema.md does not name the view %s", view["name"])
		}
	}
}
