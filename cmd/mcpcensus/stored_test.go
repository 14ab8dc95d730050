package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// inDemoFolder moves the test to a new folder whose census.db holds the demo's two runs.
func inDemoFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	expect(t, exitOK, []string{"demo", "--dir", "demo"})
	if err := os.Rename(filepath.Join("demo", "demo.db"), defaultDB); err != nil {
		t.Fatal(err)
	}
}

func wantWords(t *testing.T, text string, inOrder ...string) {
	t.Helper()
	rest := text
	for _, words := range inOrder {
		var found bool
		if _, rest, found = strings.Cut(rest, words); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", words, text)
		}
	}
}

func jsonRows(t *testing.T, args ...string) (rows []map[string]any) {
	t.Helper()
	stdout, stderr, _ := cli(t, append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(stdout), &rows); err != nil {
		t.Fatalf("%q: %v\n%s%s", args, err, stdout, stderr)
	}
	return rows
}

func saveText(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestQueryTakesANameAFileOrSQL(t *testing.T) {
	inDemoFolder(t)
	const date = "SELECT date FROM runs WHERE run_id = :run"
	saveText(t, "mine.sql", "\uFEFF-- Mine\r\n"+date+";\r\n")
	for _, query := range []string{"run", "queries/run.sql", "mine.sql", date} {
		if latest, first := jsonRows(t, "query", query), jsonRows(t, "query", query, "--run", "2026-06-01"); latest[0]["date"] != "2026-08-15" || first[0]["date"] != "2026-06-01" {
			t.Errorf("%s gave %v and %v", query, latest, first)
		}
	}
	if rows := jsonRows(t, "query", "servers", "--param", "server=Mailroom"); len(rows) != 1 {
		t.Errorf("got %v", rows)
	}
	wantWords(t, expect(t, exitOK, []string{"query"}), "adoption", "trend")
	expect(t, exitError, []string{"query", "adopton"}, "no query named")
	expect(t, exitError, []string{"query", "tools", "--param", "sever=x"}, `no parameter "sever"`)
	expect(t, exitError, []string{"query", "run", "--run", "2020-01-01"}, "no run", "2026-06-01")
	expect(t, exitError, []string{"runs", "--db", "missing.db"}, "no database")
	if _, err := os.Stat("missing.db"); err == nil {
		t.Error("reading made a database")
	}
}

func TestExportedRunDiffsAsUnchanged(t *testing.T) {
	inDemoFolder(t)
	expect(t, exitOK, []string{"export", "dataset"})
	if imported, runs := jsonRows(t, "import", "dataset", "--db", "other.db"), jsonRows(t, "runs"); imported[0]["digest"] != runs[1]["digest"] {
		t.Errorf("imported %v from %v", imported, runs)
	}
	for _, row := range jsonRows(t, "diff", "other.db", "2026-08-15") {
		if row["change"] != "figure unchanged" {
			t.Errorf("got %v", row)
		}
	}
	wantWords(t, expect(t, exitOK, []string{"diff", "1", "other.db:2026-08-15"}), "Regressions", "Other changes", "Arrivals and departures", "arrived", "Headline figures")
}

func TestDiffOfSavedScansFailsOnARegression(t *testing.T) {
	t.Chdir(t.TempDir())
	scan := func(hints string) string {
		return `{"format_version": 1, "inventory": "complete", "mentions": [],
			"tools": [{"name": "purge\u001b[2J", "effect": "delete", "declared": ` + hints + `, "advertised": ` + hints + `}]}`
	}
	saveText(t, "good.json", scan(`{"readOnlyHint": false, "destructiveHint": true}`))
	saveText(t, "bad.json", scan(`{}`))
	saveText(t, "other.json", `{"name": "a package"}`)
	saveText(t, "newer.json", `{"format_version": 2}`)
	wantWords(t, expect(t, exitFindings, []string{"diff", "good.json", "bad.json", "--fail-on", "regression"}),
		"Regressions", `purge\x1b[2J`, "hint lost", "readOnly false → unset, destructive true → unset", "Other changes: none")
	expect(t, exitOK, []string{"diff", "good.json", "bad.json"})
	wantWords(t, expect(t, exitOK, []string{"diff", "bad.json", "good.json", "--fail-on", "regression"}), "Regressions: none", "hint gained")
	expect(t, exitError, []string{"diff", "good.json", "other.json"}, "other.json is not what")
	expect(t, exitError, []string{"diff", "good.json", "newer.json"}, "a newer mcpcensus")
	expect(t, exitError, []string{"diff", "good.json", "1"}, "not one of each")
}

func TestReviewRecordsVerdicts(t *testing.T) {
	inDemoFolder(t)
	signed := func(args ...string) []string {
		return append([]string{"review", "--by", "me", "--reason", "read it"}, args...)
	}
	open := jsonRows(t, "review")
	first := open[0]["id"].(string)
	expect(t, exitError, []string{"review", "--reject", first}, "--by and --reason")
	expect(t, exitError, signed("--reject", first+",nonsense"), "nothing was recorded")
	expect(t, exitError, signed("--reject", first, "--accept", first), "two verdicts")
	expect(t, exitOK, signed("--reject", first))
	if left := jsonRows(t, "review"); len(left) != len(open)-1 {
		t.Errorf("%d of %d are left", len(left), len(open))
	}
	expect(t, exitOK, signed("--accept", "rest"))
	if all := jsonRows(t, "review", "--all"); len(jsonRows(t, "review")) > 0 || all[0]["verdict"] != "reject" || all[1]["verdict"] != "accept" {
		t.Errorf("got %v", all)
	}

	audit := signed("--sample", "3", "--seed", "7")
	questions := jsonRows(t, audit...)
	answers := []string{"--reject", questions[1]["id"].(string), "--accept", "rest"}
	for _, question := range questions {
		if question["automatic"] == "unknown" {
			answers = append(answers, "--correct", question["id"].(string)+"=yes")
		}
	}
	rate := jsonRows(t, append(audit, answers...)...)
	if total := rate[len(rate)-1]; len(questions) != 18 || total["errors"] != 1.0 || total["servers"] != 3.0 {
		t.Errorf("got %v", rate)
	}
}
