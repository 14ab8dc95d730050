package census

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"mcpcensus/census/table"
	"mcpcensus/queries"
)

// readerDriver adds sqrt, which SQLite has elsewhere but the driver leaves out without a build tag.
const readerDriver = "sqlite3_mcpcensus"

func init() {
	sql.Register(readerDriver, &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		return conn.RegisterFunc("sqrt", squareRoot, true)
	}})
}

// squareRoot gives NaN for what is not a number, which SQLite reads as NULL.
func squareRoot(x any) float64 {
	switch number := x.(type) {
	case int64:
		return math.Sqrt(float64(number))
	case float64:
		return math.Sqrt(number)
	}
	return math.NaN()
}

// Query runs one read-only statement. In it :run is the run's id, and the views that have a run_id show that
// run alone, but for runs; main.servers and the like still show every run. A parameter that params lacks is empty.
func (db *DB) Query(ctx context.Context, run RunInfo, statement string, params map[string]string) (*table.Table, error) {
	statement, err := queries.Statement(statement)
	if err != nil {
		return nil, err
	}
	conn, err := db.reader.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if err := narrow(ctx, conn, run.ID); err != nil {
		return nil, err
	}
	if err := restrict(conn, onlyReads); err != nil {
		return nil, err
	}
	defer restrict(conn, nil) //nolint:errcheck // It fails only on a closed connection, which is not used again.
	var args []any
	for _, name := range queries.Parameters(statement) {
		if name == "run" {
			args = append(args, sql.Named(name, run.ID))
		} else {
			args = append(args, sql.Named(name, params[name]))
		}
	}
	rows, err := readTable(ctx, conn, statement, args...)
	if failure, ok := errors.AsType[sqlite3.Error](err); ok && (failure.Code == sqlite3.ErrAuth || failure.Code == sqlite3.ErrReadonly) {
		return nil, errors.New("a query can only read; this one would change or attach something")
	}
	return rows, err
}

// Named runs one of the queries of package queries.
func (db *DB) Named(ctx context.Context, run RunInfo, name string, params map[string]string) (*table.Table, error) {
	query, ok := queries.Get(name)
	if !ok {
		return nil, fmt.Errorf("there is no query named %q; 'mcpcensus query' lists them", name)
	}
	rows, err := db.Query(ctx, run, query.SQL, params)
	if err != nil {
		return nil, fmt.Errorf("query %s: %w", name, err)
	}
	return rows, nil
}

// narrow hides each view that has a run_id behind a temporary one that shows a single run.
func narrow(ctx context.Context, conn *sql.Conn, run int64) error {
	if _, err := conn.ExecContext(ctx, `CREATE TEMP TABLE IF NOT EXISTS current_run (id INTEGER)`); err != nil {
		return err
	}
	var current int64
	if err := conn.QueryRowContext(ctx, `SELECT coalesce(max(id), -1) FROM current_run`).Scan(&current); err != nil || current == run {
		return err
	}
	views, err := readTable(ctx, conn, `SELECT v.name FROM main.sqlite_schema v, pragma_table_info(v.name, 'main') c
		WHERE v.type = 'view' AND v.name != 'runs' AND c.name = 'run_id'`)
	if err != nil {
		return err
	}
	var script strings.Builder
	script.WriteString("DELETE FROM current_run;")
	for _, view := range views.Rows {
		name := strings.ReplaceAll(table.String(view[0]), `"`, `""`)
		fmt.Fprintf(&script, `DROP VIEW IF EXISTS temp."%[1]s"; CREATE TEMP VIEW "%[1]s" AS SELECT * FROM main."%[1]s" WHERE run_id = %d;`, name, run)
	}
	_, err = conn.ExecContext(ctx, fmt.Sprintf("%s INSERT INTO current_run VALUES (%d)", &script, run))
	return err
}

// restrict sets what a connection may do. Opening it read-only is not enough: ATTACH and VACUUM INTO write other files.
func restrict(conn *sql.Conn, authorize func(int, string, string, string) int) error {
	return conn.Raw(func(driver any) error {
		driver.(*sqlite3.SQLiteConn).RegisterAuthorizer(authorize)
		return nil
	})
}

func onlyReads(action int, name, _, _ string) int {
	const recursive = 33 // SQLITE_RECURSIVE, which the driver does not export
	switch {
	case slices.Contains([]int{sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, recursive}, action),
		action == sqlite3.SQLITE_PRAGMA && slices.Contains([]string{"table_info", "table_xinfo", "table_list", "integrity_check"}, strings.ToLower(name)):
		return sqlite3.SQLITE_OK
	}
	return sqlite3.SQLITE_DENY
}

type querier interface {
	QueryContext(ctx context.Context, statement string, args ...any) (*sql.Rows, error)
}

func readTable(ctx context.Context, from querier, statement string, args ...any) (*table.Table, error) {
	rows, err := from.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	result := &table.Table{}
	if result.Columns, err = rows.Columns(); err != nil {
		return nil, err
	}
	return result, scanEach(rows, func(row []any) error {
		result.Add(row...)
		return nil
	})
}

func eachRow(ctx context.Context, from querier, statement string, args []any, use func(row []any) error) error {
	rows, err := from.QueryContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	return scanEach(rows, use)
}

func scanEach(rows *sql.Rows, use func(row []any) error) error {
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	targets := make([]any, len(columns))
	for rows.Next() {
		cells := make([]any, len(targets))
		for i := range cells {
			targets[i] = &cells[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i, cell := range cells {
			if blob, ok := cell.([]byte); ok {
				cells[i] = hex.EncodeToString(blob)
			}
		}
		if err := use(cells); err != nil {
			return err
		}
	}
	return rows.Err()
}
