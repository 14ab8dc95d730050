// Package table prints rows in the formats that every command offers. Cells may hold a server's own words,
// so each format keeps them as text for the program that will show them.
package table

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Table is a list of rows. A cell is nil, a string, a number or a bool.
type Table struct {
	Columns []string
	Rows    [][]any
}

// Format is a way to print a Table. A pointer to it is a command-line flag.
type Format string

// The formats.
const (
	Text     Format = "table"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
)

// String returns the format's name.
func (f Format) String() string { return string(f) }

// Type names the flag's argument in help texts.
func (Format) Type() string { return "format" }

// Set parses a format's name.
func (f *Format) Set(name string) error {
	format := Format(strings.ToLower(name))
	if !slices.Contains([]Format{Text, JSON, CSV, Markdown}, format) {
		return fmt.Errorf("the formats are table, json, csv and markdown, not %q", name)
	}
	*f = format
	return nil
}

// Add appends a row.
func (t *Table) Add(cells ...any) { t.Rows = append(t.Rows, cells) }

// Get returns the cell of a row under the named column, or nil if there is no such column.
func (t *Table) Get(row int, column string) any {
	if i := slices.Index(t.Columns, column); i >= 0 {
		return t.Rows[row][i]
	}
	return nil
}

// Write prints the table. JSON is an array of objects whose keys follow the order of the columns.
func (t *Table) Write(w io.Writer, format Format) error {
	out := bufio.NewWriter(w)
	var err error
	switch format {
	case JSON:
		err = t.writeJSON(out)
	case CSV:
		err = t.writeCSV(out)
	case Markdown:
		t.writeMarkdown(out)
	default:
		t.writeText(out)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// String returns a cell as plain, unescaped text. It is empty for nil.
func String(cell any) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

func isNumber(cell any) bool {
	switch cell.(type) {
	case int, int64, float64:
		return true
	}
	return false
}

// numeric reports whether a column holds numbers and nothing else but gaps.
func (t *Table) numeric(column int) bool {
	found := false
	for _, row := range t.Rows {
		if row[column] != nil && !isNumber(row[column]) {
			return false
		}
		found = found || row[column] != nil
	}
	return found
}

func (t *Table) header() []any {
	cells := make([]any, len(t.Columns))
	for i, name := range t.Columns {
		cells[i] = name
	}
	return cells
}

func escapeRow(row []any, escape func(string) string) []string {
	cells := make([]string, len(row))
	for i, cell := range row {
		if cells[i] = String(cell); !isNumber(cell) {
			cells[i] = escape(cells[i])
		}
	}
	return cells
}

func (t *Table) writeCSV(out io.Writer) error {
	records := csv.NewWriter(out)
	for _, row := range slices.Concat([][]any{t.header()}, t.Rows) {
		if err := records.Write(escapeRow(row, ForSpreadsheet)); err != nil {
			return err
		}
	}
	records.Flush()
	return records.Error()
}

func (t *Table) writeMarkdown(out io.Writer) {
	line := func(cells []string) { fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | ")) }
	line(escapeRow(t.header(), ForMarkdown))
	rule := make([]string, len(t.Columns))
	for i := range rule {
		if rule[i] = "---"; t.numeric(i) {
			rule[i] = "---:"
		}
	}
	line(rule)
	for _, row := range t.Rows {
		line(escapeRow(row, ForMarkdown))
	}
}

func (t *Table) writeText(out io.Writer) {
	style := pretty.StyleLight
	style.Format = pretty.FormatOptions{}
	grid := pretty.NewWriter()
	grid.SetStyle(style)
	grid.AppendHeader(terminalRow(t.header()))
	for _, row := range t.Rows {
		grid.AppendRow(terminalRow(row))
	}
	grid.SetColumnConfigs(t.alignments())
	fmt.Fprintln(out, grid.Render())
}

func (t *Table) alignments() []pretty.ColumnConfig {
	var configs []pretty.ColumnConfig
	for i := range t.Columns {
		if t.numeric(i) {
			configs = append(configs, pretty.ColumnConfig{Number: i + 1, Align: text.AlignRight})
		}
	}
	return configs
}

func terminalRow(row []any) pretty.Row {
	cells := make(pretty.Row, len(row))
	for i, cell := range escapeRow(row, ForTerminal) {
		cells[i] = cell
	}
	return cells
}
