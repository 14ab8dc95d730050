package reports

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"mcpcensus/census"
)

func TestRefreshWritesOnlyWhatMayHaveChanged(t *testing.T) {
	root, notes := t.TempDir(), t.TempDir()
	refresh := func(db *census.DB) string {
		return must(Refresh(t.Context(), db, must(db.FindRun(t.Context(), "")), root, notes))
	}
	db := sample(t, 12, "")
	folder := refresh(db)
	first := contents(folder)

	// A change that keeps the size and the time is the one kind that it cannot see, which shows that it skipped the work.
	page := filepath.Join(folder, Page)
	written := must(os.Stat(page))
	blank := make([]byte, written.Size())
	if err := errors.Join(os.WriteFile(page, blank, 0o644), os.Chtimes(page, written.ModTime(), written.ModTime())); err != nil {
		t.Fatal(err)
	}
	if contents(refresh(db))[Page] != string(blank) {
		t.Error("an unchanged run's report was written again")
	}

	if err := os.Remove(filepath.Join(folder, "README.md")); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(first, contents(refresh(db))); diff != "" {
		t.Errorf("a report that lost a file was not restored:\n%s", diff)
	}

	// Whether a pin is provisional is not in the digest.
	settled := sample(t, 12, "UPDATE raw_servers SET provisional = 1 - provisional")
	if diff := cmp.Diff(contents(write(t, settled, t.TempDir())), contents(refresh(settled))); diff != "" {
		t.Errorf("the report is stale after its pins changed:\n%s", diff)
	}
}
