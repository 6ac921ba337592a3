package store

import (
	"database/sql"
	"errors"
	"fmt"
)

// Series are limited by how many have a profile in one hour, so those of past
// pods and releases take no room from new ones. whet_live counts them.

// admit fails with ErrLimit for a stream that is new, in an hour that is full.
func (b *batch) admit(service string, stream, hourStart int64) error {
	err := b.row(`SELECT id FROM whet_streams WHERE id = $1`, stream).Scan(new(int64))
	if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	var own, all int
	err = b.row(`SELECT COALESCE(SUM(CASE WHEN service = $1 THEN series END), 0), COALESCE(SUM(series), 0)
		FROM whet_live WHERE start = $2`,
		service, hourStart).Scan(&own, &all)
	isFull := own >= b.limits.serviceStreams || all >= b.limits.streams
	if err == nil && isFull {
		return fmt.Errorf("%w of %d series in an hour for a service, or %d in all; "+
			"drop any label that differs for each process or request",
			ErrLimit, b.limits.serviceStreams, b.limits.streams)
	}
	return err
}

// enter notes that a stream has a profile, and adds the stream if need be.
func (b *batch) enter(service string, id, dictionary int64, t traits, start int64) error {
	hourStart := start - start%hour
	var isLive bool
	err := b.row(`UPDATE whet_streams SET earliest = CASE WHEN $2 < earliest THEN $2 ELSE earliest END,
			latest = CASE WHEN $2 > latest THEN $2 ELSE latest END
		WHERE id = $1 RETURNING EXISTS (SELECT 1 FROM whet_spans WHERE stream = $1 AND width = $3 AND start = $4)`,
		id, start, hour, hourStart).Scan(&isLive)
	if errors.Is(err, sql.ErrNoRows) {
		err = b.addStream(service, id, dictionary, t, start)
	}
	if err != nil || isLive {
		return err
	}
	return b.exec(`INSERT INTO whet_live VALUES ($1, $2, 1)
		ON CONFLICT (start, service) DO UPDATE SET series = whet_live.series + 1`, hourStart, service)
}

func (b *batch) addStream(service string, id, dictionary int64, t traits, start int64) error {
	shape, err := addShape(b.tx, service, t, b.now().UnixNano())
	if err != nil {
		return err
	}
	return b.exec(`INSERT INTO whet_streams VALUES ($1, $2, $3, $4, $5, $6, $7, $7)`,
		id, dictionary, service, t.encode(), shape, versionID(t.Labels[VersionLabel]), start)
}

// addShape returns the id of the shape of some traits, which it adds if need be.
func addShape(t tx, service string, of traits, received int64) (int64, error) {
	of.Labels = nil
	id := hashID(service, of.encode())
	return id, t.exec(`INSERT INTO whet_shapes VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO NOTHING`,
		id, service, of.encode(), received)
}

func versionID(version string) int64 { return hashID(version) }
