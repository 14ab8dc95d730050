package outline

import "strings"

// Python outlines by indentation.
var Python = &Dialect{Scan: scanPython, Wrap: wrapPython}

func wrapPython(kind, lead string) (before, after string) {
	if kind == "parameters" {
		return "def f", ":pass\n"
	}
	return "def f():\n" + lastLine(lead), "\n"
}

type pythonScanner struct{ scanner }

// statement is a logical line, without the comment that may end it.
type statement struct{ start, end, indent int }

var (
	pythonMarks       = setOf("\n#\\\"'()[]{}")
	pythonStringMarks = setOf("\n\\\"'{}")
)

func scanPython(text string) []Cut {
	s := &pythonScanner{scanner{text: text}}
	for line, ok := s.statement(); ok; {
		// The first line of a folded body has lost its indentation, so it opens nothing.
		if text := text[line.start:line.end]; line.start > 0 && isDef(text) && strings.HasSuffix(text, ":") {
			line, ok = s.body(line)
		} else {
			line, ok = s.statement()
		}
	}
	return s.result()
}

func isDef(text string) bool { return strings.HasPrefix(strings.TrimPrefix(text, "async "), "def ") }

// body cuts the statements under header, but for a docstring, and returns the statement after them.
func (s *pythonScanner) body(header statement) (statement, bool) {
	line, ok := s.statement()
	body := line.start
	if ok && line.indent > header.indent && strings.ContainsAny(s.text[body:min(body+2, line.end)], `"'`) {
		line, ok = s.statement()
	}
	start, end := line.start, line.start
	for ; ok && line.indent > header.indent; line, ok = s.statement() {
		end = line.end
	}
	s.fold(Fold{"block", body}, start, end, "pass")
	return line, ok
}

// statement reads the next logical line, if there is one.
func (s *pythonScanner) statement() (statement, bool) {
	for s.at < len(s.text) {
		code := strings.TrimLeft(s.rest(), " \t")
		line := statement{start: len(s.text) - len(code), indent: len(s.rest()) - len(code)}
		s.at = line.start
		line.end = s.endOfLine()
		if text := strings.TrimRight(s.text[line.start:line.end], " \t\r\f"); text != "" {
			line.end = line.start + len(text)
			return line, true
		}
	}
	return statement{}, false
}

// endOfLine moves past a logical line, and returns where its code ends. It folds the parameters of a def.
func (s *pythonScanner) endOfLine() int {
	depth, comment := 0, len(s.text)
	inHeader, opened := isDef(s.rest()), 0
	for s.seek(pythonMarks) {
		switch s.at++; s.text[s.at-1] {
		case '\n':
			if depth == 0 {
				return min(s.at-1, comment)
			}
		case '#':
			if depth == 0 {
				comment = s.at - 1
			}
			s.comment()
		case '\\':
			if strings.HasPrefix(s.rest(), "\r") {
				s.at++
			}
			s.at++
		case '(', '[', '{':
			if depth++; depth == 1 {
				opened = s.at - 1
			}
		case ')', ']', '}':
			if depth--; inHeader && depth == 0 && s.text[opened] == '(' {
				s.fold(Fold{"parameters", opened}, opened, s.at, "()")
				inHeader = false
			}
		default:
			s.at--
			if start := s.at; !s.literal() {
				s.cut(start, s.at, `" "`)
			}
		}
	}
	s.unsure = s.unsure || depth != 0
	return comment
}

// comment moves to the end of the comment whose sign was just passed, and of those under it at the margin.
func (s *pythonScanner) comment() {
	start := s.at - 1
	atMargin := start == 0 || s.text[start-1] == '\n'
	for s.seek(lineEnds) && atMargin && strings.HasPrefix(s.rest(), "\n#") {
		s.at++
	}
	s.cut(start, s.at, "#")
}

// literal moves past the string that opens here, and reports whether it is an f-string.
func (s *pythonScanner) literal() (formatted bool) {
	prefix := s.text[max(0, s.at-2):s.at]
	formatted = strings.HasSuffix(strings.TrimRight(strings.ToLower(prefix), "r"), "f")
	quote := s.text[s.at : s.at+1]
	if rest := s.rest(); len(rest) >= 3 && rest[1] == rest[0] && rest[2] == rest[0] {
		quote = rest[:3]
	}
	s.at += len(quote)
	for holes := 0; s.seek(pythonStringMarks); {
		switch rest := s.rest(); {
		case holes > 0 && (rest[0] == '"' || rest[0] == '\''):
			s.nested(func() { s.literal() })
		case strings.HasPrefix(rest, quote):
			s.at += len(quote)
			return formatted
		case strings.HasPrefix(rest, "\\\r\n"):
			s.at += 3
		case rest[0] == '\\' && !strings.HasPrefix(rest, `\{`), holes == 0 && strings.HasPrefix(rest, "{{"):
			s.at += 2
		case rest[0] == '\n' && len(quote) == 1 && holes == 0:
			s.giveUp()
		case formatted && rest[0] == '{':
			holes, s.at = holes+1, s.at+1
		case formatted && rest[0] == '}' && holes > 0:
			holes, s.at = holes-1, s.at+1
		default:
			s.at++
		}
	}
	s.giveUp()
	return formatted
}
