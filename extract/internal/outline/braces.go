package outline

import (
	"slices"
	"strings"
)

// braces describes a language whose blocks are in braces.
type braces struct {
	// literal moves past the string, character or regular expression that may open at a quote or slash.
	literal func(*braceScanner)
	// opensBody judges a brace by its header: the code since the last statement or block began or ended.
	opensBody func(header string) bool
}

func (b braces) dialect(bodyKind, before, after string) *Dialect {
	return &Dialect{
		Scan: func(text string) []Cut { return b.scan(text, bodyKind) },
		Wrap: func(_, _ string) (string, string) { return before, after },
	}
}

type braceScanner struct {
	scanner
	braces
}

var braceMarks = setOf("{};/\"'`")

// maxHeader keeps judging a brace cheap, however long its statement.
const maxHeader = 2000

func (b braces) scan(text, bodyKind string) []Cut {
	s := &braceScanner{scanner{text: text}, b}
	header, depth := 0, 0
	for s.nextPunctuation() {
		start := s.at
		s.at++
		switch text[start] {
		case '{':
			// A body that is being parsed by itself starts with its own brace.
			if start > 0 && b.opensBody(strings.TrimSpace(text[max(header, start-maxHeader):start])) {
				s.closeBrace()
				s.fold(Fold{bodyKind, start}, start, s.at, "{}")
			} else {
				depth++
			}
		case '}':
			depth--
		}
		header = s.at
	}
	s.unsure = s.unsure || depth != 0
	return s.result()
}

// nextPunctuation moves to the next brace or semicolon of the code, and reports whether there is one.
func (s *braceScanner) nextPunctuation() bool {
	for s.seek(braceMarks) {
		start := s.at
		switch rest := s.rest(); {
		case rest[0] == '{', rest[0] == '}', rest[0] == ';':
			return true
		case strings.HasPrefix(rest, "//"):
			s.seek(lineEnds)
			s.cut(start, s.at, "//")
		case strings.HasPrefix(rest, "/*"):
			s.at += 2
			s.skipPast("*/")
			s.cut(start, s.at, "/**/")
		default:
			s.literal(s)
		}
	}
	return false
}

// closeBrace moves past the brace that closes the one just passed.
func (s *braceScanner) closeBrace() {
	for depth := 1; s.nextPunctuation(); {
		switch s.at++; s.text[s.at-1] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return
			}
		}
	}
	s.giveUp()
}

func (s *scanner) skipPast(end string) {
	if at := strings.Index(s.rest(), end); at >= 0 {
		s.at += at + len(end)
	} else {
		s.giveUp()
	}
}

var stringMarks = setOf("\\\"'`{")

// quoted moves past a literal with backslash escapes, in which hole, unless empty, opens an expression.
func (s *braceScanner) quoted(hole string) {
	quote := s.text[s.at]
	for s.at++; s.seek(stringMarks); {
		switch s.at++; s.text[s.at-1] {
		case quote:
			return
		case '\\':
			s.at++
		case '{':
			if hole == "{" && strings.HasPrefix(s.rest(), "{") {
				s.at++
			} else if hole != "" && strings.HasSuffix(s.text[:s.at], hole) && !strings.HasSuffix(s.text[:s.at], `\${`) {
				s.nested(s.closeBrace)
			}
		}
	}
	s.giveUp()
}

var wordBytes = setOf("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")

// hasWord reports whether any of words stands in the code of header, outside its line comments and strings.
func hasWord(header string, words ...string) bool {
	for at := 0; at < len(header); at++ {
		start := at
		for at < len(header) && wordBytes[header[at]] {
			at++
		}
		if at > start && slices.Contains(words, header[start:at]) {
			return true
		}
		if rest := header[at:]; strings.HasPrefix(rest, "//") {
			at += max(0, strings.IndexByte(rest, '\n'))
		} else if strings.HasPrefix(rest, `"`) {
			at += 1 + strings.IndexByte(rest[1:], '"')
		}
	}
	return false
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
