package census

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/mattn/go-sqlite3"

	"mcpcensus/census/internal/schema"
)

// DB is a SQLite file of runs. It is safe for concurrent use, also by several processes.
type DB struct {
	path string
	tx   transaction
	// reader's connections run queries that users wrote; see restrict.
	reader *sql.DB
}

// Open opens the database at path, creating or migrating it if need be. It refuses, and leaves untouched,
// a file that another program or a newer version of this one has made.
func Open(ctx context.Context, path string) (*DB, error) {
	db, err := open(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("cannot use the database %s: %w", path, err)
	}
	return db, nil
}

// OpenExisting is Open for a command that only makes sense on stored runs.
func OpenExisting(ctx context.Context, path string) (*DB, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no database %s; name one with --db, or make one with 'mcpcensus run' or 'mcpcensus import'", path)
	}
	return Open(ctx, path)
}

func open(ctx context.Context, path string) (*DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(absolute), 0o777); err != nil {
		return nil, err
	}
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(absolute)}).String() + "?_busy_timeout=60000"
	db := &DB{path: path}
	if db.tx.pool, err = sql.Open("sqlite3", address+"&_txlock=immediate&_foreign_keys=1&_synchronous=NORMAL"); err != nil {
		return nil, err
	}
	db.tx.pool.SetMaxOpenConns(1)
	if db.reader, err = sql.Open(readerDriver, address+"&mode=ro"); err != nil {
		return nil, err
	}
	if err = db.migrate(ctx); err == nil {
		db.tx.prepared = map[string]*sql.Stmt{}
		db.tx.conn, err = db.tx.pool.Conn(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// migrate tries again after a clash, since goose has no lock for SQLite and two processes may start together.
func (db *DB) migrate(ctx context.Context) error {
	const attempts = 20
	for attempt := 1; ; attempt++ {
		version, err := schema.Check(ctx, db.tx.pool)
		if err != nil || version == schema.Version {
			return err
		}
		err = schema.Migrate(ctx, db.tx.pool)
		failure, _ := errors.AsType[sqlite3.Error](err)
		if clash := failure.Code == sqlite3.ErrBusy || failure.Code == sqlite3.ErrError; !clash || attempt == attempts {
			return err
		}
		time.Sleep(time.Duration(attempt) * 10 * time.Millisecond)
	}
}

// Close releases the file.
func (db *DB) Close() error {
	// The writer goes last, as only it can fold the write-ahead log into the file.
	return errors.Join(db.reader.Close(), db.tx.close())
}
