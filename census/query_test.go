package census

import (
	"os"
	"path/filepath"
	"testing"

	"mcpcensus/extract"
)

func TestViewsShowOneRunAndSpellOutUnset(t *testing.T) {
	db := emptyDB(t)
	first := storeRun(t, db, "2026-01-01", mixedSample()...)
	second := storeRun(t, db, "2026-02-01", mixedSample()[4])
	const count = "SELECT count(*), (SELECT count(*) FROM main.servers), ':run', :run FROM servers; -- a; comment"
	wantRows(t, must(db.Query(t.Context(), first, count, nil)), "7,8,:run,1")
	wantRows(t, must(db.Query(t.Context(), second, count, nil)), "1,8,:run,2")
	wantRows(t, must(db.Query(t.Context(), second, "SELECT hint, advertised, effective FROM hints", nil)),
		"readOnlyHint,unknown,unknown", "destructiveHint,unknown,unknown", "idempotentHint,unset,false", "openWorldHint,unset,true")
	wantRows(t, must(db.Query(t.Context(), second, "SELECT value FROM json_each('[7]')", nil)), "7")
	wantRows(t, must(db.Named(t.Context(), first, "adoption", nil)), "all,7,2,2,2,3,2", "total,7,2,2,2,3,2")
}

func TestQueriesCannotWrite(t *testing.T) {
	db, outside := emptyDB(t), filepath.Join(t.TempDir(), "copy.db")
	run := storeRun(t, db, "2026-01-01", mixedSample()...)
	for _, statement := range []string{
		"DELETE FROM raw_servers", "DROP VIEW servers", "PRAGMA user_version = 9", "CREATE TEMP TABLE t (x)", "BEGIN",
		"VACUUM INTO '" + outside + "'", "ATTACH '" + outside + "' AS other",
	} {
		_, err := db.Query(t.Context(), run, statement, nil)
		wantError(t, err, "can only read")
	}
	_, err := db.Query(t.Context(), run, "SELECT 1; SELECT 2", nil)
	wantError(t, err, "single statement")
	if _, err := os.Stat(outside); err == nil {
		t.Error("a query made a file")
	}
}

func TestObservationSitsBesideThePrediction(t *testing.T) {
	db := emptyDB(t)
	run := storeRun(t, db, "2026-01-01", mixedSample()...)
	seen := Observation{Via: "stdio", Tools: map[string]extract.Hints{"list": {extract.ReadOnly: extract.False}, "extra": {}}}
	for range 2 {
		must(0, db.SaveObservation(t.Context(), run, "Annotated", seen))
	}
	wantRows(t, must(db.Query(t.Context(), run, `SELECT tool, declared, predicted, observed, outcome FROM observed
		WHERE hint = 'readOnlyHint' ORDER BY tool`, nil)),
		"extra,,,unset,not predicted", "list,true,true,false,different", "purge,false,false,,not listed")
	wantError(t, db.SaveObservation(t.Context(), run, "nobody", seen), "has no server")
}
