// Package store keeps a server's profiles in SQLite or PostgreSQL.
//
// A profile is stored as counts for the numbers of a [prof.Dictionary], which all
// profiles of one service, version and kind share. Those with the same labels
// form a stream, whose hours and days are summed ahead of queries. All writes,
// of all servers, take turns under one lock in the database, and reads see one
// snapshot, so both databases behave alike.
//
// # Formats
//
// schema.go has the tables. Their blobs are runs of varints, in which a list starts
// with its length, and a float is its bytes reversed. There are three kinds.
//
// A chunk of a dictionary has lists of the new strings, mappings, functions, locations,
// label sets, stacks and samples. A stack is a shorter stack and a location. A run of
// stacks is only counted if each extends the one before by the call that its location
// made last. An expired sample has no stack and no labels.
//
// Counts start with the gaps between sample numbers. Then each sample type has a unit
// and the values as multiples of it, or nothing if they equal the last type's.
//
// A tally has the profiles, requests and seconds, the gauges' weight, the minutes that
// have a profile, and each type's total.
package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Errors that are the caller's fault. Any other is the database's.
var (
	ErrInvalid = errors.New("invalid")        // a bad upload or selection
	ErrLimit   = errors.New("over the limit") // too many series or deployments
)

// A Store is safe for concurrent use, and several can share a database.
type Store struct {
	db           *database
	dictionaries *dictionaryCache
	unions       unionCache
	limits       limits
	now          func() time.Time

	uploads chan *pendingUpload
	closing context.Context
	close   context.CancelFunc
	closed  chan struct{}
}

type limits struct {
	serviceStreams, streams, deployments int
	dictionaryBytes                      int // past which a new one is begun
	joinBytes                            int // of the stacks of several dictionaries, in one query
}

// usualLimits keep a label that differs for each process from filling the database, and a
// query from filling the server's memory. docs/serve.md lists them for users.
func usualLimits() limits {
	return limits{
		serviceStreams: 10_000, streams: 100_000, deployments: 100_000,
		dictionaryBytes: 48 << 20, joinBytes: 80 << 20,
	}
}

// cachedDictionaryBytes holds a full dictionary, with the quarter more that it may grow by.
const cachedDictionaryBytes = 64 << 20

// Open opens the store in a folder, which it makes if need be, or at a
// postgres:// URL. It migrates an older schema, and refuses a newer one.
// No error holds a password.
func Open(ctx context.Context, place string) (*Store, error) {
	db, err := openDatabase(ctx, place)
	if err != nil {
		return nil, err
	}
	if err := db.migrate(ctx, migrations()); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", db.name, err), db.close())
	}
	s := &Store{
		db: db, dictionaries: newDictionaryCache(cachedDictionaryBytes), now: time.Now, limits: usualLimits(),
		uploads: make(chan *pendingUpload), closed: make(chan struct{}),
	}
	s.closing, s.close = context.WithCancel(context.Background())
	go s.commitUploads()
	return s, nil
}

// Name says where the store is, with no password.
func (s *Store) Name() string { return s.db.name }

// Ping fails if the database can't be read.
func (s *Store) Ping(ctx context.Context) error {
	return s.db.read(ctx, func(t tx) error { return t.row(`SELECT version FROM whet_schema`).Scan(new(int)) })
}

// Close finishes the uploads that are being written, and refuses others.
func (s *Store) Close() error {
	s.close()
	<-s.closed
	return s.db.close()
}
