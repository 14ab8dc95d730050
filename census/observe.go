package census

import (
	"context"
	"fmt"
	"strings"

	"mcpcensus/census/table"
	"mcpcensus/extract"
)

// Observation is what a running server sent in tools/list.
type Observation struct {
	// Via is "stdio", "http" or "file".
	Via string
	// Protocol is the revision that was spoken, and Version the one that the server gave for itself.
	Protocol, Version string
	// Tools holds each tool's hints by its name.
	Tools map[string]extract.Hints
}

var (
	probeRows    = newLayout("probes", 1, "server via protocol version")
	observedRows = newLayout("observed", 2, "server tool read_only destructive idempotent open_world")
)

// SaveObservation stores an answer with a server of a run, in place of any earlier one. The digest stays as it is.
func (db *DB) SaveObservation(ctx context.Context, run RunInfo, server string, seen Observation) error {
	key, err := db.FindServer(ctx, run, server)
	if err != nil {
		return err
	}
	rows := rowSet{}
	rows.add(probeRows, key, seen.Via, seen.Protocol, seen.Version)
	for name, hints := range seen.Tools {
		rows.add(observedRows, append([]any{key, name}, hintCells(hints)...)...)
	}
	return db.write(ctx, func(tx *transaction) error { return rows.insertObservations(tx, run.ID) })
}

func (set rowSet) insertObservations(tx *transaction, run int64) error {
	for _, probe := range set[probeRows] {
		if err := tx.exec(`DELETE FROM raw_probes WHERE run_id = ? AND server = ?`, run, probe[0]); err != nil {
			return err
		}
	}
	return set.insert(tx, "run_id", run, probeRows, observedRows)
}

// FindServer returns the key of the run's server that has name as its key, or else as its name or repository.
// Letter case does not count.
func (db *DB) FindServer(ctx context.Context, run RunInfo, name string) (string, error) {
	found, err := readTable(ctx, db.reader, `SELECT server FROM raw_servers
		WHERE run_id = ? AND ? COLLATE NOCASE IN (server, name, repo) ORDER BY server`, run.ID, name)
	if err != nil {
		return "", err
	}
	var keys []string
	for _, row := range found.Rows {
		key := table.String(row[0])
		if len(found.Rows) == 1 || strings.EqualFold(key, name) {
			return key, nil
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		return "", fmt.Errorf("%s has no server %q; 'mcpcensus query servers' lists them", run, name)
	}
	return "", fmt.Errorf("%q is ambiguous in %s: %s", name, run, strings.Join(keys, ", "))
}
