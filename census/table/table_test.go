package table

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func render(t *testing.T, rows *Table, format Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := rows.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	rows := &Table{Columns: []string{"tool", "change"}, Rows: [][]any{{"get_app", int64(-2)}, {"=1+1", nil}}}
	for format, want := range map[Format]string{
		JSON:     "[\n  {\"tool\": \"get_app\", \"change\": -2},\n  {\"tool\": \"=1+1\", \"change\": null}\n]\n",
		CSV:      "tool,change\nget_app,-2\n'=1+1,\n",
		Markdown: "| tool | change |\n| --- | ---: |\n| get_app | -2 |\n| =1+1 |  |\n",
		Text: "┌─────────┬────────┐\n│ tool    │ change │\n├─────────┼────────┤\n" +
			"│ get_app │     -2 │\n│ =1+1    │        │\n└─────────┴────────┘\n",
	} {
		if diff := cmp.Diff(want, render(t, rows, format)); diff != "" {
			t.Errorf("%s:\n%s", format, diff)
		}
	}
	if got := render(t, &Table{Columns: []string{"a"}}, JSON); got != "[]\n" {
		t.Errorf("no rows gave %q", got)
	}
}

func TestNoFormatPassesControlCharacters(t *testing.T) {
	const hostile = "a\x1b[2J\u009b\u202e\r\U000E0041b"
	rows := &Table{Columns: []string{hostile}, Rows: [][]any{{hostile}}}
	for _, format := range []Format{Text, JSON, CSV, Markdown} {
		if got := render(t, rows, format); strings.ContainsAny(got, "\x1b\u009b\u202e\r\U000E0041") {
			t.Errorf("%s gave %q", format, got)
		}
	}
	var decoded []map[string]string
	if err := json.Unmarshal([]byte(render(t, rows, JSON)), &decoded); err != nil || decoded[0][hostile] != hostile {
		t.Errorf("JSON changed the value: %q, %v", decoded, err)
	}
}

func TestMarkdownShowsCellsLiterally(t *testing.T) {
	rows := &Table{Columns: []string{"x"}, Rows: [][]any{
		{"<img src=x> ![a](b) | **c** _d_ `e` ~~f~~ https://example.com www.example.com\n# g\\"},
	}}
	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(render(t, rows, Markdown)), &page); err != nil {
		t.Fatal(err)
	}
	const want = "<td>&lt;img src=x&gt; ![a](b) | **c** _d_ `e` ~~f~~ https://example.com www.example.com # g\\</td>"
	if !strings.Contains(page.String(), want) {
		t.Errorf("got %s", page.String())
	}
}
