package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestReadmeTableIsThePublishedOne(t *testing.T) {
	readme := string(check(os.ReadFile(filepath.Join(checkout, "README.md"))))
	report := string(check(os.ReadFile(filepath.Join(checkout, "reports", "2026-08-15", "README.md"))))
	rows := regexp.MustCompile(`(?m)^\| [a-z ]+( \| \d+){6} \|$`).FindAllString(readme, -1)
	if len(rows) == 0 {
		t.Fatal("the README has no table of adoption")
	}
	for _, row := range rows {
		if !strings.Contains(report, "\n"+row+"\n") {
			t.Errorf("the published report has no row %q", row)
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
