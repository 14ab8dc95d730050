package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestReadmeFiguresAreThePublishedOnes(t *testing.T) {
	read := func(name string) string { return string(check(os.ReadFile(filepath.Join(checkout, name)))) }
	unseen, _, _ := strings.Cut(read("data/truth/score.md"), "## Servers that the code was developed against")
	for cell, source := range map[string]string{
		`(?m)\| (\d+ of \d+) \| \d+ of \d+ \|$`: read("reports/2026-03-02-registry-400/README.md"),
		`(?m)\| \d+ of \d+ \| (\d+ of \d+) \|$`: read("reports/2026-08-15/README.md"),
		`(?m)\| ([\d.]+% of \d+) \|$`:           unseen,
	} {
		figures := regexp.MustCompile(cell).FindAllStringSubmatch(read("README.md"), -1)
		if len(figures) == 0 {
			t.Errorf("the README has no figure like %s", cell)
		}
		for _, figure := range figures {
			if !regexp.MustCompile(`\b` + regexp.QuoteMeta(figure[1]) + `\b`).MatchString(source) {
				t.Errorf("the README says %s, and its source does not", figure[1])
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	readme := string(check(os.ReadFile(filepath.Join(checkout, "README.md"))))
	for _, page := range check(filepath.Glob(filepath.Join(checkout, "docs", "*.md"))) {
		if link := "](docs/" + filepath.Base(page) + ") |"; !strings.Contains(readme, link) {
			t.Errorf("the README's table of pages lacks %s", filepath.Base(page))
		}
	}
}

func TestManualsLinksLeadSomewhere(t *testing.T) {
	link, heading, punctuation := regexp.MustCompile(`\]\(([^):]*?)(?:#([^)]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range append(check(filepath.Glob(filepath.Join(checkout, "docs", "*.md"))), filepath.Join(checkout, "README.md")) {
		for _, found := range link.FindAllStringSubmatch(string(check(os.ReadFile(page))), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(found[1], filepath.Base(page)))
			text, _ := os.ReadFile(target)
			isAnchor := func(title []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == found[2]
			}
			if _, err := os.Stat(target); err != nil || found[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(text), -1), isAnchor) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), found[0])
			}
		}
	}
}
