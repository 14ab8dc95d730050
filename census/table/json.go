package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
)

func (t *Table) writeJSON(out io.Writer) (err error) {
	if len(t.Rows) == 0 {
		_, err = io.WriteString(out, "[]\n")
		return err
	}
	line := []byte("[\n")
	for n, row := range t.Rows {
		line = append(line, "  {"...)
		for i, cell := range row {
			if i > 0 {
				line = append(line, ", "...)
			}
			line, _ = appendJSON(line, t.Columns[i])
			if line, err = appendJSON(append(line, ": "...), cell); err != nil {
				return fmt.Errorf("column %s: %w", t.Columns[i], err)
			}
		}
		if n+1 < len(t.Rows) {
			line = append(line, "},\n"...)
		} else {
			line = append(line, "}\n]\n"...)
		}
		if _, err := out.Write(line); err != nil {
			return err
		}
		line = line[:0]
	}
	return nil
}

func appendJSON(to []byte, cell any) ([]byte, error) {
	special := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }
	if text, ok := cell.(string); ok && !strings.ContainsFunc(text, special) {
		return append(append(append(to, '"'), text...), '"'), nil
	}
	encoded, err := json.Marshal(cell)
	return append(to, escapeJSON(encoded)...), err
}

// WriteJSON prints any value as indented JSON that is harmless in a terminal.
func WriteJSON(w io.Writer, value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, escapeJSON(encoded))
	return err
}

// escapeJSON spells out the hidden characters that encoding/json leaves raw. The value stays the same.
func escapeJSON(encoded []byte) string {
	if !bytes.ContainsFunc(encoded, hidden) {
		return string(encoded)
	}
	var out strings.Builder
	for _, r := range string(encoded) {
		if r == '\n' || !hidden(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
