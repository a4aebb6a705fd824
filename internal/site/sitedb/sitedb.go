// Package sitedb opens the SQLite files that a folder of pages keeps beside them. All that they
// hold can be made again from the pages and their index.
package sitedb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Folder is the one, within a folder of pages, that holds awr's working files.
const Folder = ".awr"

// DB is one connection, with its statements prepared on first use. It keeps the first error, after
// which it does nothing. Only one goroutine may use it.
type DB struct {
	ctx        context.Context
	pool       *sql.DB
	connection *sql.Conn
	statements map[string]*sql.Stmt
	err        error
}

var errOutdated = errors.New("the database is of another version")

// Open opens or makes a database. One of another version, or one that is damaged, starts anew.
// With no dir, it is a temporary one.
func Open(ctx context.Context, dir, name string, version int, schema string) (*DB, error) {
	path := ""
	if dir != "" {
		path, _ = filepath.Abs(filepath.Join(dir, Folder, name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
	}
	db, err := open(ctx, path, version, schema)
	if cause, ok := errors.AsType[*sqlite.Error](err); errors.Is(err, errOutdated) || ok && (cause.Code() == codes.SQLITE_NOTADB || cause.Code() == codes.SQLITE_CORRUPT) {
		for _, ending := range []string{"", "-wal", "-shm"} {
			_ = os.Remove(path + ending) // If it stays, the next try says why.
		}
		return open(ctx, path, version, schema)
	}
	return db, err
}

func open(ctx context.Context, path string, version int, schema string) (_ *DB, err error) {
	address := "file:"
	if path != "" {
		address = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	}
	// A cancelled statement would undo a whole transaction, so callers stop between statements.
	db := &DB{ctx: context.WithoutCancel(ctx), statements: map[string]*sql.Stmt{}}
	// Without a sync, a transaction still survives a kill.
	if db.pool, err = sql.Open("sqlite", address+"?_pragma=busy_timeout(600000)&_pragma=journal_mode(wal)&_pragma=synchronous(normal)&_pragma=trusted_schema(0)"); err != nil {
		return nil, err
	}
	if db.connection, err = db.pool.Conn(ctx); err != nil {
		return nil, errors.Join(err, db.pool.Close())
	}
	found := 0
	if db.Get("PRAGMA user_version", nil, &found); found == 0 && db.err == nil {
		_, db.err = db.connection.ExecContext(ctx, fmt.Sprintf("BEGIN IMMEDIATE; %s; PRAGMA user_version = %d; COMMIT", schema, version))
	} else if found != version && db.err == nil {
		db.err = errOutdated
	}
	if db.err != nil {
		return nil, db.Close()
	}
	return db, nil
}

// Err returns the first error.
func (db *DB) Err() error { return db.err }

// Close undoes an open transaction, and returns the first error.
func (db *DB) Close() error {
	for _, statement := range db.statements {
		_ = statement.Close()
	}
	_, _ = db.connection.Close(), db.pool.Close()
	return db.err
}

func (db *DB) prepared(query string) *sql.Stmt {
	if db.statements[query] == nil && db.err == nil {
		statement, err := db.connection.PrepareContext(db.ctx, query)
		if db.err = err; err == nil {
			db.statements[query] = statement
		}
	}
	return db.statements[query]
}

// Do runs a statement, and returns the rowid that it inserted, if any.
func (db *DB) Do(query string, arguments ...any) (id int64) {
	if statement := db.prepared(query); db.err == nil {
		var result sql.Result
		if result, db.err = statement.ExecContext(db.ctx, arguments...); db.err == nil {
			id, db.err = result.LastInsertId()
		}
	}
	return id
}

// Each scans every row of a query into the same places, and visits it.
func (db *DB) Each(query string, arguments []any, visit func(), into ...any) {
	statement := db.prepared(query)
	if db.err != nil {
		return
	}
	rows, err := statement.QueryContext(db.ctx, arguments...)
	if err != nil {
		db.err = err
		return
	}
	defer rows.Close()
	for db.err == nil && rows.Next() {
		if db.err = rows.Scan(into...); db.err == nil {
			visit()
		}
	}
	db.err = errors.Join(db.err, rows.Err())
}

// Get scans the one row of a query, and reports whether it had any.
func (db *DB) Get(query string, arguments []any, into ...any) (found bool) {
	db.Each(query, arguments, func() { found = true }, into...)
	return found
}
