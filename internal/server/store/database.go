package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // the driver
)

// A database is all that differs between SQLite and PostgreSQL.
type database struct {
	name             string
	writer, readers  *sql.DB
	lock             string             // takes the write lock, unless beginning does
	tidy             string             // frees what space it can at once, if that takes a statement
	key              string             // the type of a 64-bit primary key
	snapshot, latest sql.IsolationLevel // of readers, and of a writer, who must see all that came before its lock
}

const (
	readConnections = 4           // queries at once, each of which holds its sums in memory
	writeTimeout    = time.Minute // so that a database that hangs does not hold the writer for ever
)

func openDatabase(ctx context.Context, place string) (db *database, err error) {
	isOtherURL := strings.Contains(place, ":/") && filepath.VolumeName(place) == ""
	switch {
	case strings.HasPrefix(place, "postgres://") || strings.HasPrefix(place, "postgresql://"):
		db, err = openPostgres(ctx, place)
	case place == "" || isOtherURL || strings.Contains(place, "password="):
		err = errors.New("the data must be in a folder, or at a URL that starts postgres://")
	default:
		db, err = openSQLite(place)
	}
	if err != nil {
		return nil, err
	}
	db.writer.SetMaxOpenConns(1)
	db.readers.SetMaxOpenConns(readConnections)
	db.readers.SetMaxIdleConns(readConnections)
	return db, nil
}

func openSQLite(dir string) (*database, error) {
	file, err := filepath.Abs(filepath.Join(dir, "whet.db"))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	common := uri.String() + "?_busy_timeout=30000"
	db := &database{
		name: file, key: "INTEGER",
		tidy: "PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = 30000",
	}
	// A profile takes 2 or 3 kB, which would leave smaller pages a third empty.
	// What has expired is overwritten, and not only unlinked.
	db.writer, err = sql.Open("sqlite", common+"&_txlock=immediate&_pragma=page_size(16384)"+
		"&_journal_mode=WAL&_synchronous=FULL&_pragma=secure_delete(1)&_pragma=fullfsync(1)"+
		"&_pragma=wal_autocheckpoint(256)&_pragma=journal_size_limit(8388608)")
	if err == nil {
		db.readers, err = sql.Open("sqlite", common+"&_query_only=1")
	}
	return db, err
}

func openPostgres(ctx context.Context, address string) (*database, error) {
	// A password with a bare / or @ would be taken for a host or a name, and shown.
	u, urlErr := url.Parse(address)
	config, err := pgx.ParseConfig(address)
	if urlErr != nil || err != nil || strings.Contains(u.Path+u.Fragment, "@") {
		return nil, errors.New("the PostgreSQL URL is not valid; check its options, " +
			"and percent-encode any special characters in the password")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	name := fmt.Sprintf("PostgreSQL database %q at %s:%d", config.Database, config.Host, config.Port)
	pooled, err := isPooled(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// A pooler lends a connection for one transaction, so no statement may be prepared
	// under a name. Each is then planned anew, which slows uploads by a third.
	if pooled && !u.Query().Has("default_query_exec_mode") {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	return &database{
		name: name, writer: stdlib.OpenDB(*config), readers: stdlib.OpenDB(*config), key: "BIGINT",
		snapshot: sql.LevelRepeatableRead, latest: sql.LevelReadCommitted,
		// The timeout frees the lock of a server that has vanished. A commit must wait
		// for the disk, whatever the database's default. The number is "whet".
		lock: `SELECT set_config('idle_in_transaction_session_timeout', '20s', true),
			CASE current_setting('synchronous_commit')
				WHEN 'off' THEN set_config('synchronous_commit', 'local', true) END,
			pg_advisory_xact_lock(2003330420)`,
	}, nil
}

// isPooled finds a pooler such as PgBouncer, which greets each client with a
// process id of its own making.
func isPooled(ctx context.Context, config *pgx.ConnConfig) (bool, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer conn.Close(ctx)
	var backend uint32
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&backend)
	return backend != conn.PgConn().PID(), err
}

func (db *database) close() error { return errors.Join(db.readers.Close(), db.writer.Close()) }

// read runs f on one snapshot.
func (db *database) read(ctx context.Context, f func(tx) error) error {
	return transact(ctx, db.readers, &sql.TxOptions{ReadOnly: true, Isolation: db.snapshot}, f)
}

// write runs f while no other writer does, and returns once the result is durable.
func (db *database) write(ctx context.Context, f func(tx) error) error {
	return transact(ctx, db.writer, &sql.TxOptions{Isolation: db.latest}, func(t tx) error {
		if db.lock != "" {
			if err := t.exec(db.lock); err != nil {
				return err
			}
		}
		return f(t)
	})
}

func transact(ctx context.Context, pool *sql.DB, opts *sql.TxOptions, f func(tx) error) error {
	t, err := pool.BeginTx(ctx, opts)
	if err != nil {
		return err
	}
	defer t.Rollback() //nolint:errcheck // it fails only after a commit, or with the connection
	if err := f(tx{ctx, t}); err != nil {
		return err
	}
	return t.Commit()
}
