package outline

import (
	"slices"
	"strings"
)

// The languages with braces. A wrong guess at a body costs time only, since the parser checks each one.
var (
	CSharp     = braces{cSharpLiteral, opensCSharpBody}.dialect("block", "class C{async void M()", "}")
	Go         = braces{goLiteral, opensGoBody}.dialect("block", "func f()", "\n")
	Java       = braces{javaLiteral, opensJavaBody}.dialect("block", "class C{void m()", "}")
	Rust       = braces{rustLiteral, opensRustBody}.dialect("block", "fn f()", "")
	TypeScript = braces{typeScriptLiteral, opensTypeScriptBody}.dialect("statement_block", "async function*f()", "")
)

func opensCSharpBody(header string) bool {
	return strings.HasSuffix(header, ")") && !hasWord(header, "class", "record", "struct", "new", "switch", "if", "for", "foreach", "while", "using", "catch")
}

func cSharpLiteral(s *braceScanner) {
	prefix := s.text[len(strings.TrimRight(s.text[:s.at], "$@")):s.at]
	switch rest := s.rest(); {
	case rest[0] == '/', rest[0] == '`':
		s.at++
	case strings.Contains(prefix, "@"):
		// A doubled quote reads as the end of one string and the start of the next.
		for more := true; more; more = strings.HasPrefix(s.rest(), `"`) {
			s.at++
			s.skipPast(`"`)
		}
	case strings.HasPrefix(rest, `"""`):
		quotes := rest[:len(rest)-len(strings.TrimLeft(rest, `"`))]
		s.at += len(quotes)
		s.skipPast(quotes)
	case prefix == "$":
		s.quoted("{")
	default:
		s.quoted("")
	}
}

func opensGoBody(header string) bool {
	line := lastLine(header)
	isType := strings.HasSuffix(line, "interface") || strings.HasSuffix(line, "struct")
	return !isType && (strings.HasPrefix(line, "func ") || strings.Contains(line, " func(") && !strings.Contains(line, "]func("))
}

func goLiteral(s *braceScanner) {
	switch s.text[s.at] {
	case '/':
		s.at++
	case '`':
		s.at++
		s.skipPast("`")
	default:
		s.quoted("")
	}
}

// opensJavaBody asks for a result type, since a constructor's body is no block.
func opensJavaBody(header string) bool {
	line := lastLine(header)
	before, _, isCall := strings.Cut(line, "(")
	words := slices.DeleteFunc(strings.Fields(before), func(word string) bool { return hasWord(word, "public", "protected", "private") })
	return isCall && len(words) > 1 && !hasWord(line, "class", "record", "enum", "interface", "new", "switch", "if", "else")
}

func javaLiteral(s *braceScanner) {
	switch rest := s.rest(); {
	case rest[0] == '/', rest[0] == '`':
		s.at++
	case strings.HasPrefix(rest, `"""`):
		s.at += 3
		s.skipPast(`"""`)
	default:
		s.quoted("")
	}
}

func opensRustBody(header string) bool { return hasWord(header, "fn") }

func rustLiteral(s *braceScanner) {
	lead := strings.TrimRight(s.text[:s.at], "#")
	switch rest := s.rest(); {
	case rest[0] == '"' && strings.HasSuffix(lead, "r"):
		end := `"` + s.text[len(lead):s.at]
		s.at++
		s.skipPast(end)
	case rest[0] == '"', strings.HasPrefix(rest, `'\`), rest[0] == '\'' && len(rest) > 2 && rest[2] == '\'':
		s.quoted("")
	default: // a lifetime, a division, or a character of several bytes
		s.at++
	}
}

func opensTypeScriptBody(header string) bool {
	if strings.HasSuffix(header, "=>") {
		// In a type, an arrow is followed by the shape of its result.
		return !hasWord(header, "type")
	}
	line := lastLine(header)
	_, result, typed := strings.Cut(line, "): ")
	endsType := typed && (wordBytes[line[len(line)-1]] || strings.ContainsAny(line[len(line)-1:], ">]")) && !hasWord(result, "is", "extends")
	return (endsType || strings.HasSuffix(line, ")")) && !hasWord(line, "if", "for", "while", "switch", "catch", "class")
}

func typeScriptLiteral(s *braceScanner) {
	switch start := s.at; s.text[start] {
	case '`':
		s.quoted("${")
	case '/':
		if s.at++; expectsOperand(s.text[:start]) {
			s.pattern()
		}
	default:
		s.quoted("")
	}
}

var wordsBeforeOperand = strings.Fields("return typeof case in of void yield await else")

// expectsOperand tells a slash that opens a regular expression from one that divides.
func expectsOperand(lead string) bool {
	lead = strings.TrimRight(lead, " \t\r\n")
	start := len(lead)
	for start > 0 && wordBytes[lead[start-1]] {
		start--
	}
	if start < len(lead) {
		return slices.Contains(wordsBeforeOperand, lead[start:])
	}
	return !strings.HasSuffix(lead, ")") && !strings.HasSuffix(lead, "]")
}

var patternMarks = setOf("\n\\/[]")

// pattern moves past the rest of a regular expression.
func (s *braceScanner) pattern() {
	for inClass := false; s.seek(patternMarks) && s.text[s.at] != '\n'; {
		switch s.at++; s.text[s.at-1] {
		case '\\':
			s.at++
		case '[':
			inClass = true
		case ']':
			inClass = false
		case '/':
			if !inClass {
				return
			}
		}
	}
	s.giveUp()
}
