package frame

import (
	"fmt"
	"net/url"
	"path"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const maxReadme = 4 << 20

// Reasons for which an item is outside its frame.
const (
	noLink      = "it has no link"
	notOnGitHub = "it does not link to a GitHub repository"
)

// Section lists the list items and table rows from a heading up to the next heading of any level.
// An item's first link names its server; a relative one is read from home, the README's own folder.
func Section(source []byte, heading string, home Target) ([]Item, error) {
	if len(source) > maxReadme {
		return nil, fmt.Errorf("the README is larger than %d MiB", maxReadme>>20)
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Linkify)).Parser().Parse(text.NewReader(source))
	start, err := findHeading(document, source, heading)
	if err != nil {
		return nil, err
	}
	var items []Item
	for block := start.NextSibling(); block != nil && block.Kind() != ast.KindHeading; block = block.NextSibling() {
		if block.Kind() != ast.KindList && block.Kind() != table.KindTable {
			continue
		}
		for row := block.FirstChild(); row != nil; row = row.NextSibling() {
			if row.Kind() != table.KindTableHeader {
				items = append(items, readItem(row, source, home))
			}
		}
	}
	return items, nil
}

func findHeading(document ast.Node, source []byte, wanted string) (ast.Node, error) {
	var others []string
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		if block.Kind() != ast.KindHeading {
			continue
		}
		title := words(plainText(block, source))
		if strings.EqualFold(title, words(wanted)) {
			return block, nil
		}
		others = append(others, title)
	}
	return nil, fmt.Errorf("the README has no section %q; it has: %.400s", wanted, strings.Join(others, "; "))
}

// words drops the emoji and punctuation that decorate a heading.
func words(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

func readItem(row ast.Node, source []byte, home Target) Item {
	var item Item
	_ = ast.Walk(row, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch link := node.(type) {
		case *ast.Link:
			// A link round a badge has no text.
			item.Name, item.Link = plainText(link, source), string(link.Destination)
		case *ast.AutoLink:
			item.Name, item.Link = string(link.Label(source)), string(link.URL(source))
		}
		if item.Name != "" {
			return ast.WalkStop, nil
		}
		return ast.WalkContinue, nil
	})
	if item.Name == "" {
		return Item{Name: fmt.Sprintf("%.40s", plainText(row, source)), LeftOut: noLink}
	}
	var ok bool
	if item.Target, ok = ParseLink(item.Link); !ok {
		item.Target, ok = relative(item.Link, home)
	}
	if !ok {
		// The list at its pinned commit has the address, so a published lock need not repeat it.
		item.Target, item.Link, item.LeftOut = Target{}, "", notOnGitHub
	}
	return item
}

func relative(link string, home Target) (Target, bool) {
	parsed, err := url.Parse(link)
	if err != nil || parsed.Scheme != "" || parsed.Host != "" || parsed.Path == "" {
		return Target{}, false
	}
	folder := parsed.Path
	if !path.IsAbs(folder) {
		folder = path.Join(home.Path, folder)
	}
	if strings.EqualFold(path.Ext(folder), ".md") {
		folder = path.Dir(folder)
	}
	folder, ok := CleanFolder(folder)
	return Target{home.Repo, folder}, ok
}

func plainText(root ast.Node, source []byte) string {
	var out []byte
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if node.Kind() == ast.KindImage {
			return ast.WalkSkipChildren, nil
		}
		if piece, ok := node.(*ast.Text); ok && entering {
			if out = append(out, piece.Value(source)...); piece.SoftLineBreak() {
				out = append(out, ' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(string(util.ResolveEntityNames(util.UnescapePunctuations(out)))), " ")
}
