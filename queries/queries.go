// Package queries embeds the SQL behind every figure.
//
// A file starts with a comment: a title, a blank comment line, and notes that name the denominator. It reads
// the run as :run, and any other parameter is text that may be empty.
package queries

import (
	"embed"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

//go:embed *.sql
var files embed.FS

// Query is one named query.
type Query struct {
	Name  string
	Title string
	// Notes says what is counted, of what, and what is left out.
	Notes string
	// SQL is the whole file.
	SQL string
}

// All returns the queries in the order of their names.
func All() []Query {
	names, _ := fs.Glob(files, "*.sql")
	all := make([]Query, len(names))
	for i, name := range names {
		all[i], _ = Get(name)
	}
	return all
}

// Get returns the query with that name, which may end in ".sql".
func Get(name string) (Query, bool) {
	name = strings.TrimSuffix(name, ".sql")
	text, err := files.ReadFile(name + ".sql")
	if err != nil {
		return Query{}, false
	}
	var header []string
	for line := range strings.Lines(string(text)) {
		comment, ok := strings.CutPrefix(line, "--")
		if !ok {
			break
		}
		header = append(header, strings.TrimSpace(comment))
	}
	title, notes, _ := strings.Cut(strings.Join(header, "\n"), "\n")
	return Query{Name: name, Title: title, Notes: strings.Join(strings.Fields(notes), " "), SQL: string(text)}, true
}

// token matches a parameter, or the strings, quoted names and comments in which one cannot stand.
var token = regexp.MustCompile(`'[^']*'|"[^"]*"|--.*|(?s:/\*.*?\*/)|:(\w+)`)

// Parameters returns the names of the parameters that sql reads, in order of first use.
func Parameters(sql string) []string {
	var names []string
	for _, match := range token.FindAllStringSubmatch(sql, -1) {
		if name := match[1]; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Statement returns the one statement that sql holds, without its comments.
func Statement(sql string) (string, error) {
	sql = token.ReplaceAllStringFunc(sql, func(match string) string {
		if match[0] == '-' || match[0] == '/' {
			return " "
		}
		return match
	})
	switch sql = strings.Trim(sql, "; \t\r\n\uFEFF"); {
	case sql == "":
		return "", errors.New("the query is empty")
	case strings.Contains(token.ReplaceAllString(sql, ""), ";"):
		// The driver would silently run only the last.
		return "", errors.New("a query is a single statement, and this text has several")
	}
	return sql, nil
}
