package store

import (
	"context"
	"fmt"
	"strings"
)

// migrations lists the steps from each version of the schema to the next. A
// step that has been released never changes. Times are Unix nanoseconds.
func migrations() []string {
	return []string{`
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
`}
}

// migrate takes all the steps that the database lacks, or none.
func (db *database) migrate(ctx context.Context, steps []string) error {
	return db.write(ctx, func(t tx) error {
		if err := t.exec(`CREATE TABLE IF NOT EXISTS whet_schema (version BIGINT NOT NULL)`); err != nil {
			return err
		}
		var version int
		if err := t.row(`SELECT COALESCE(MAX(version), 0) FROM whet_schema`).Scan(&version); err != nil {
			return err
		}
		if version > len(steps) {
			return fmt.Errorf("its schema is version %d, and this whet knows only up to %d; run a newer whet", version, len(steps))
		}
		for ; version < len(steps); version++ {
			step := strings.ReplaceAll(steps[version], "$KEY", db.key) + fmt.Sprintf("DELETE FROM whet_schema; INSERT INTO whet_schema VALUES (%d)", version+1)
			if err := t.exec(step); err != nil {
				return fmt.Errorf("migrate the schema to version %d: %w", version+1, err)
			}
		}
		return nil
	})
}
