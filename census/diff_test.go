package census

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcpcensus/extract"
)

func wantChanges(t *testing.T, changes []*Change, want ...string) {
	t.Helper()
	var got []string
	for _, c := range changes {
		if c.Section == "figures" && (c.Group != "total" || c.Cause == "") {
			continue
		}
		line := fmt.Sprintf("%s %s %s %s %s>%s (%s)", c.Server, c.Tool, c.Kind, c.Subject, c.Before, c.After, c.Cause)
		if c.Regression {
			line = "! " + line
		}
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDiffAcrossTwoDatabases(t *testing.T) {
	old, current := emptyDB(t), emptyDB(t)
	a := storeRun(t, old, "2026-01-01",
		readServer("better", extract.Complete, fakeTool("purge", "delete", "----"), fakeTool("old", "read", "----")),
		readServer("worse", extract.Complete, fakeTool("purge", "delete", "-t--")),
		readServer("leaves", extract.None), readServer("flaky", extract.None), lostServer("young", "not_created"))
	b := storeRun(t, current, "2026-02-01",
		readServer("better", extract.Complete, fakeTool("purge", "delete", "-t--")).at("2").saying(extract.Confirmation, 1, "It asks."),
		readServer("worse", extract.Complete, fakeTool("purge", "delete", "-d--"), fakeTool("send", "send", "----")).at("3"),
		readServer("joins", extract.None), lostServer("flaky", "unavailable"), readServer("young", extract.None))
	wantChanges(t, must(Diff(t.Context(), Side{old, a}, Side{current, b})),
		"! acme/worse purge hint lost destructiveHint true>unset (code)",
		"! acme/worse send tool added send >no hints (code)",
		"acme/better finding gained confirmation no>yes (code)",
		"acme/better old tool removed read no hints> (code)",
		"acme/better purge hint gained destructiveHint unset>true (code)",
		"acme/joins arrived not sampled>read (sample)",
		"acme/young arrived not_created>read (code)",
		"acme/flaky departed read>unavailable (hole)",
		"acme/leaves departed read>not sampled (sample)",
		"figure unchanged servers 4>4 (code +1, hole -1)",
		"figure changed declare_hints 1>2 (code +1)",
		"figure changed declare_none 1>0 (code -1)",
		"figure unchanged unresolved 2>2 (code +1, hole -1)",
		"figure changed confirmation 0>1 (code +1)",
		"figure changed confirmation (reviewed) 0>1 (code +1)")
	wantChanges(t, must(Diff(t.Context(), Side{old, a}, Side{old, a})))
}

func TestAnotherExtractorIsNoRegression(t *testing.T) {
	db, plan := emptyDB(t), fakePlan("2026-01-01")
	a := storePlan(t, db, plan, wholeGroup, readServer("same", extract.Complete, fakeTool("purge", "delete", "ft--")))
	plan.Extractor = "2"
	b := storePlan(t, db, plan, wholeGroup, readServer("same", extract.Complete, fakeTool("purge", "delete", "f---")))
	wantChanges(t, must(Diff(t.Context(), Side{db, a}, Side{db, b})), "acme/same purge hint lost destructiveHint true>unset (extractor)")
}

func TestWhatCountsAsARegression(t *testing.T) {
	scan := func(program, hints string) SavedScan {
		result := &extract.Result{}
		if hints != "" {
			result.Tools = []extract.Tool{fakeTool("x", "write", hints)}
			result.Tools[0].Program = program
		}
		return SavedScan{Result: result}
	}
	for _, c := range [][3]string{
		{"f---", "f---", ""},
		{"-t--", "-?--", "x hint unresolved destructiveHint true>unknown (code)"},
		{"tf--", "t---", "x hint lost destructiveHint false>unset (code)"},
		{"-f--", "-T--", "! x hint changed destructiveHint false>true (code)"},
		{"-t--", "-T--", "! x declaration lost destructiveHint true>unset (code)"},
		{"", "-T--", "! x tool added write >destructiveHint=true (code)"},
		{"", "-?--", "x tool added write >destructiveHint=unknown (code)"},
		{"", "-t--", "x tool added write >destructiveHint=true (code)"},
	} {
		changes := DiffScans(scan("here", c[0]), scan("moved", c[1]))
		if c[2] == "" {
			wantChanges(t, changes)
		} else {
			wantChanges(t, changes, c[2])
		}
	}
}
