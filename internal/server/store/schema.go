package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
)

// A migration is some statements, and then perhaps a function to fill what they made.
type migration struct {
	statements string
	fill       func(tx) error
}

// migrations lists the steps from each version of the schema to the next. A
// step that has been released never changes. Times are Unix nanoseconds.
func migrations() []migration {
	return []migration{{statements: `
CREATE TABLE whet_dictionaries (
	id $KEY PRIMARY KEY, -- random, so that no server mistakes it for one that it has cached
	open_for BIGINT UNIQUE, -- a hash of service, version and kind, and of whether it is full; null once it is closed
	chunks BIGINT NOT NULL, checksum BIGINT NOT NULL -- CRC-32 of all the chunks
);
CREATE TABLE whet_chunks (
	dictionary BIGINT NOT NULL, number BIGINT NOT NULL, data BYTEA NOT NULL,
	PRIMARY KEY (dictionary, number)
);
CREATE TABLE whet_streams (
	id $KEY PRIMARY KEY, -- a hash of the rest
	dictionary BIGINT NOT NULL, service TEXT NOT NULL, traits TEXT NOT NULL
);
CREATE INDEX whet_streams_service ON whet_streams (service);
CREATE INDEX whet_streams_dictionary ON whet_streams (dictionary);
CREATE TABLE whet_profiles (
	id $KEY PRIMARY KEY,
	stream BIGINT NOT NULL, start BIGINT NOT NULL, instance TEXT NOT NULL, upload_key BYTEA NOT NULL UNIQUE, tally BYTEA NOT NULL
);
CREATE INDEX whet_profiles_stream ON whet_profiles (stream, start);
CREATE TABLE whet_counts (profile $KEY PRIMARY KEY, counts BYTEA NOT NULL);
CREATE TABLE whet_spans (
	stream BIGINT NOT NULL, width BIGINT NOT NULL, start BIGINT NOT NULL,
	received BIGINT NOT NULL, -- the last upload
	tally BYTEA, -- null until it is summed
	counts BYTEA, -- null also where its parts are nearly as small
	PRIMARY KEY (stream, width, start)
);
CREATE INDEX whet_spans_unsummed ON whet_spans (width, start) WHERE tally IS NULL;
CREATE INDEX whet_spans_received ON whet_spans (width, received);
CREATE TABLE whet_turns (deployment $KEY PRIMARY KEY, ends BIGINT NOT NULL, next BIGINT NOT NULL);
`}, {fill: fillVersion2, statements: `
CREATE TABLE whet_settings (
	retention BIGINT, -- 0 is for ever, and so is null, which no one has chosen
	served BIGINT NOT NULL -- when a server last ran, to within a heartbeat
);
CREATE TABLE whet_shapes (
	id $KEY PRIMARY KEY, -- a hash of the service and the traits, which have no labels
	service TEXT NOT NULL, traits TEXT NOT NULL, received BIGINT NOT NULL -- the first upload
);
CREATE INDEX whet_shapes_service ON whet_shapes (service);
ALTER TABLE whet_streams ADD COLUMN shape BIGINT NOT NULL DEFAULT 0;
ALTER TABLE whet_streams ADD COLUMN version BIGINT NOT NULL DEFAULT 0; -- a hash of that label
ALTER TABLE whet_streams ADD COLUMN earliest BIGINT NOT NULL DEFAULT 0; -- start of a profile
ALTER TABLE whet_streams ADD COLUMN latest BIGINT NOT NULL DEFAULT 0;
CREATE INDEX whet_streams_shape ON whet_streams (shape, version);
ALTER TABLE whet_dictionaries ADD COLUMN drops BIGINT NOT NULL DEFAULT 0; -- since it was scrubbed
CREATE INDEX whet_dictionaries_drops ON whet_dictionaries (drops) WHERE drops > 0;
CREATE TABLE whet_folded (
	dictionary BIGINT NOT NULL, label TEXT NOT NULL, service TEXT NOT NULL,
	PRIMARY KEY (dictionary, label)
);
CREATE TABLE whet_live (
	start BIGINT NOT NULL, service TEXT NOT NULL, series BIGINT NOT NULL, -- that have a profile in that hour
	PRIMARY KEY (start, service)
);
`}}
}

// fillVersion2 leaves the retention of a store that has profiles unset, since
// version 1 does not say what it was.
func fillVersion2(t tx) error {
	type row struct {
		id, received int64
		service      string
		traits       traits
	}
	var rows []row
	var r row
	var encoded []byte
	err := t.each([]any{&r.id, &r.service, &encoded, &r.received}, func() error {
		rows = append(rows, r)
		return json.Unmarshal(encoded, &rows[len(rows)-1].traits)
	}, `SELECT id, service, traits, (SELECT MIN(received) FROM whet_spans WHERE stream = id) AS first_received FROM whet_streams ORDER BY first_received`)
	if err != nil {
		return err
	}
	for _, r := range rows {
		shape, err := addShape(t, r.service, r.traits, r.received)
		if err == nil {
			err = t.exec(setExtent+`, shape = $2, version = $3 WHERE id = $1`, r.id, shape, versionID(r.traits.Labels[VersionLabel]))
		}
		if err != nil {
			return err
		}
	}
	// Labels of profiles that expired earlier are still in the dictionaries. A scrub
	// can't trust the old sums, which lack a sample whose values cancel.
	if err := t.exec(`UPDATE whet_dictionaries SET drops = 1; UPDATE whet_spans SET tally = NULL, counts = NULL WHERE counts IS NOT NULL`); err != nil {
		return err
	}
	retention := sql.NullInt64{Int64: int64(DefaultRetention), Valid: len(rows) == 0}
	return t.exec(`INSERT INTO whet_settings VALUES ($1, (SELECT COALESCE(MAX(received), 0) FROM whet_spans))`, retention)
}

// migrate takes all the steps that the database lacks, or none. It needs no right
// to change a schema that lacks none.
func (db *database) migrate(ctx context.Context, steps []migration) error {
	var version int
	readVersion := func(t tx) error { return t.row(`SELECT COALESCE(MAX(version), 0) FROM whet_schema`).Scan(&version) }
	if db.read(ctx, readVersion) == nil && version == len(steps) {
		return nil
	}
	return db.write(ctx, func(t tx) error {
		if err := t.exec(`CREATE TABLE IF NOT EXISTS whet_schema (version BIGINT NOT NULL)`); err != nil {
			return err
		}
		if err := readVersion(t); err != nil {
			return err
		}
		if version > len(steps) {
			return fmt.Errorf("its schema is version %d, and this whet knows only up to %d; run a newer whet", version, len(steps))
		}
		for ; version < len(steps); version++ {
			step := steps[version]
			err := t.exec(strings.ReplaceAll(step.statements, "$KEY", db.key) + fmt.Sprintf("DELETE FROM whet_schema; INSERT INTO whet_schema VALUES (%d)", version+1))
			if err == nil && step.fill != nil {
				err = step.fill(t)
			}
			if err != nil {
				return fmt.Errorf("migrate the schema to version %d: %w", version+1, err)
			}
		}
		return nil
	})
}
