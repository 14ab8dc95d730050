package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReportRewritesWhatARunWrote(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	if _, stderr, code := cli(t, "demo", "--dir", dir); code != exitOK {
		t.Fatalf("demo: exit %d: %s", code, stderr)
	}
	db := filepath.Join(dir, "demo.db")
	stdout, stderr, code := cli(t, "report", "--db", db, "--all", "--out", out)
	pages := strings.Split(strings.TrimSpace(stdout), "\n")
	if code != exitOK || len(pages) != 2 {
		t.Fatalf("exit %d, stdout %q, stderr %q", code, stdout, stderr)
	}
	for _, page := range pages {
		again, _ := os.ReadFile(page)
		first, err := os.ReadFile(filepath.Join(dir, "reports", strings.TrimPrefix(page, out)))
		if err != nil || string(again) != string(first) {
			t.Errorf("%s differs from the demo's own page (%v)", page, err)
		}
	}
	if _, stderr, code := cli(t, "report", "--db", db, "--out", db); code != exitError || !strings.Contains(stderr, "not a directory") {
		t.Errorf("a file as the folder: exit %d, stderr %q", code, stderr)
	}
}
