package table

import (
	"strconv"
	"strings"
	"unicode"
)

// hidden reports whether r could steer a terminal, reorder a line or carry text that a reader cannot see.
func hidden(r rune) bool {
	if r < unicode.MaxASCII {
		return r < ' '
	}
	return unicode.IsControl(r) || unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

// ForTerminal returns s as one line of valid UTF-8. Line breaks and tabs become spaces, and other control or
// invisible characters are spelled out, as in \x1b.
func ForTerminal(s string) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var out strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		switch {
		case r == '\n' || r == '\t':
			out.WriteByte(' ')
		case hidden(r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

var markdownSyntax = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`, "www.", `www\.`,
)

// ForMarkdown returns s as text that Markdown shows literally, within a line or a table cell.
func ForMarkdown(s string) string {
	runes := []rune(markdownSyntax.Replace(ForTerminal(s)))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		// An underscore inside a word is never emphasis, and tool names read better without the backslash.
		if r == '_' && (!inWord(i-1) || !inWord(i+1)) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// ForSpreadsheet returns s as a cell that no spreadsheet takes for a formula, by putting an apostrophe before
// it if need be. Text that starts with an apostrophe gets one too, so a reader always strips the first.
func ForSpreadsheet(s string) string {
	s = ForTerminal(s)
	if start := strings.TrimSpace(s); start != "" && strings.ContainsAny(start[:1], "=+-@'") {
		return "'" + s
	}
	return s
}
