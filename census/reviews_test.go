package census

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcpcensus/extract"
)

func judge(t *testing.T, db *DB, file string, item ReviewItem, verdict string) {
	t.Helper()
	item.Verdict = verdict
	if err := db.RecordReviews(t.Context(), file, []ReviewItem{item}, "tester", "it's \"so\""); err != nil {
		t.Fatal(err)
	}
}

func wantConfirmations(t *testing.T, db *DB, run RunInfo, automaticReviewedUnreviewed string) {
	t.Helper()
	rows := must(db.Named(t.Context(), run, "readme", nil))
	rows.Rows = [][]any{rows.Rows[0][3:]}
	wantRows(t, rows, automaticReviewedUnreviewed)
}

func TestVerdictHoldsUntilItsSentenceChanges(t *testing.T) {
	db, file := emptyDB(t), filepath.Join(t.TempDir(), "data", "reviews.toml")
	readme := func(date string, line int, text string) RunInfo {
		return storeRun(t, db, date, readServer("a", extract.None).at(date).saying(extract.Confirmation, line, text))
	}
	first, moved, reworded := readme("2026-01-01", 4, "Approve the app."), readme("2026-02-01", 9, "Approve  the\r\napp."), readme("2026-03-01", 9, "Approve each call.")
	item := must(db.ReviewItems(t.Context(), first))[0]
	if item.Text != "Approve the app." || item.Link != "https://github.com/acme/a/blob/2026-01-01/README.md?plain=1#L4" {
		t.Errorf("got %+v", item)
	}
	judge(t, db, file, item, "accept")
	judge(t, db, file, item, "reject")
	wantConfirmations(t, db, first, "1,0,0")
	wantConfirmations(t, db, moved, "1,0,0")
	wantConfirmations(t, db, reworded, "1,1,1")
	if lapsed := must(db.Named(t.Context(), reworded, "lapsed_reviews", nil)); len(lapsed.Rows) != 1 || must(db.FindRun(t.Context(), "1")) != first {
		t.Errorf("lapsed: %v", lapsed)
	}
	wantChanges(t, must(Diff(t.Context(), Side{db, moved}, Side{db, reworded})),
		"acme/a verdict changed confirmation rejected>yes (review)", "figure changed confirmation (reviewed) 0>1 (review +1)")
	if text := string(must(os.ReadFile(file))); strings.Contains(text, "Approve") {
		t.Errorf("the file holds the sentence:\n%s", text)
	}

	must(0, os.WriteFile(file, []byte("version = 1"), 0o666))
	must(0, db.LoadReviews(t.Context(), file))
	wantConfirmations(t, db, first, "1,1,1")
}

func TestAuditCorrectsNegativesAndGivesAnErrorRate(t *testing.T) {
	db, file := emptyDB(t), filepath.Join(t.TempDir(), "reviews.toml")
	run := storeRun(t, db, "2026-01-01", mixedSample()...)
	all := must(db.AuditItems(t.Context(), run, 7, "1"))
	if few := must(db.AuditItems(t.Context(), run, 2, "1")); len(all) != 42 || !slices.Equal(few, all[:12]) {
		t.Errorf("a draw of 2 is not the start of one of 7: %v", few)
	}
	if slices.Equal(all, must(db.AuditItems(t.Context(), run, 7, "2"))) {
		t.Error("the seed does not count")
	}
	for _, item := range all {
		switch {
		case item.Kind == "declares_hints":
			judge(t, db, file, item, strings.Replace(item.Automatic, "unknown", "yes", 1))
		case item.Kind == "confirmation" && slices.Contains([]string{"acme/bare", "acme/murky"}, item.Server):
			judge(t, db, file, item, "yes")
		case item.Kind == "confirmation":
			judge(t, db, file, item, "no")
		}
	}
	wantRows(t, must(db.Named(t.Context(), run, "audit", nil)),
		"confirmation,7,0,1,2,3,42.9,15.8,75", "declares_hints,4,3,0,0,0,0,0,49", "any,7,0,1,2,3,42.9,15.8,75")
	wantRows(t, must(db.Named(t.Context(), run, "adoption_reviewed", nil)), "all,7,2,7,5", "total,7,2,7,5")
	wantConfirmations(t, db, run, "1,2,1")
	wantRows(t, must(db.Named(t.Context(), storeRun(t, db, "2026-02-01", mixedSample()...), "audit", nil)))
}

func TestBadReviewFilesNameTheCause(t *testing.T) {
	const good = "version = 1\n[[review]]\nserver = 'a/b'\nkind = 'confirmation'\nevidence = 'x'\nverdict = 'accept'\nby = 'me'\nreason = 'so'\n"
	db, file := emptyDB(t), filepath.Join(t.TempDir(), "reviews.toml")
	for words, change := range map[string][2]string{
		"a newer mcpcensus": {"= 1", "= 2"}, "'version = 1'": {"version = 1", ""}, "accept or reject": {"accept", "maybe"},
		"unknown kind": {"confirmation", "confirm"}, `needs "by"`: {"'me'", "''"}, "line 8": {"reason", "why"}, "line 3": {"'a/b'", "a/b"},
	} {
		must(0, os.WriteFile(file, []byte(strings.Replace(good, change[0], change[1], 1)), 0o666))
		wantError(t, db.LoadReviews(t.Context(), file), words)
	}
}
