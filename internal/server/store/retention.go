package store

import (
	"context"
	"database/sql"
	"time"
)

// DefaultRetention is that of a new store.
const DefaultRetention = 30 * 24 * time.Hour

// A Retention is how long a store keeps profiles.
type Retention struct {
	For time.Duration // 0 is for ever
	// Unset says that the store is from before it could remember one, and so keeps all.
	Unset bool
	// Idle is how long no server had run, if that is so long that it does not count.
	Idle time.Duration
}

// A store notes each heartbeat that a server runs. After longestOutage without
// one it is taken for a restored backup, whose profiles are all that is left.
const (
	heartbeat     = 5 * minute
	longestOutage = 3 * heartbeat
)

// Retain is for a server that starts. It has the store remember a retention, if
// one is given, and returns the one that holds.
func (s *Store) Retain(ctx context.Context, given *time.Duration) (r Retention, err error) {
	err = s.db.write(ctx, func(t tx) error {
		retention, served, err := settingsOf(t)
		if err != nil {
			return err
		}
		if given != nil {
			retention = sql.NullInt64{Int64: int64(*given), Valid: true}
		}
		r = Retention{For: time.Duration(retention.Int64), Unset: !retention.Valid}
		now := s.now().UnixNano()
		if idle := now - served; served > 0 && idle > longestOutage {
			r.Idle = time.Duration(idle)
			// A profile from after the last heartbeat counts as new.
			const postpone = `UPDATE whet_spans SET received = CASE WHEN received < $1 THEN received + $2 ELSE $3 END`
			if err := t.exec(postpone, served, idle, now); err != nil {
				return err
			}
		}
		return t.exec(`UPDATE whet_settings SET retention = $1, served = $2`, retention, now)
	})
	return r, err
}

func settingsOf(t tx) (retention sql.NullInt64, served int64, err error) {
	err = t.row(`SELECT retention, served FROM whet_settings`).Scan(&retention, &served)
	return retention, served, err
}

// Dropped counts the profiles that passed the retention.
type Dropped struct {
	Profiles  int64
	Retention time.Duration
	Extent    // of the hours that they started in
}

// dropExpired drops each hour whose last upload is older than the retention.
func (s *Store) dropExpired(ctx context.Context, now int64) (dropped Dropped, err error) {
	var retention sql.NullInt64
	var served int64
	err = s.db.read(ctx, func(t tx) (err error) {
		retention, served, err = settingsOf(t)
		return err
	})
	if err == nil && now-served > heartbeat {
		err = s.db.write(ctx, func(t tx) error { return t.exec(`UPDATE whet_settings SET served = $1`, now) })
	}
	if dropped.Retention = time.Duration(retention.Int64); err != nil || dropped.Retention == 0 {
		return dropped, err
	}
	// Another server may set a longer retention meanwhile, so each step reads it.
	const expired = `width = $1 AND received < (SELECT $2 - retention FROM whet_settings WHERE retention > 0)`
	err = s.eachSpan(ctx, dropped.drop, expired, hour, now)
	return dropped, err
}

// drop deletes an hour, and then whatever nothing is left in.
func (d *Dropped) drop(t tx, sp span) error {
	const inRange, dayRow = `stream = $1 AND start >= $2 AND start < $3`, `stream = $1 AND start = $2 AND width = $3`
	var service string
	var dictionary, shape, profiles int64
	err := t.row(`SELECT service, dictionary, shape, (SELECT COUNT(*) FROM whet_profiles WHERE `+inRange+`)
		FROM whet_streams WHERE id = $1`,
		sp.stream, sp.start, sp.start+hour).Scan(&service, &dictionary, &shape, &profiles)
	if err != nil {
		return err
	}
	const unlessStored = `dictionary = (SELECT CAST($1 AS BIGINT)
		WHERE NOT EXISTS (SELECT 1 FROM whet_dictionaries WHERE id = $1))`
	dayStart := sp.start - sp.start%day
	for _, step := range []struct {
		statement string
		args      []any
	}{
		{
			`DELETE FROM whet_counts WHERE profile IN (SELECT id FROM whet_profiles WHERE ` + inRange + `)`,
			[]any{sp.stream, sp.start, sp.start + hour},
		},
		{`DELETE FROM whet_profiles WHERE ` + inRange, []any{sp.stream, sp.start, sp.start + hour}},
		{`DELETE FROM whet_spans WHERE ` + dayRow, []any{sp.stream, sp.start, hour}},
		{`UPDATE whet_spans SET tally = NULL, counts = NULL WHERE ` + dayRow, []any{sp.stream, dayStart, day}},
		{
			`DELETE FROM whet_spans WHERE ` + inRange + `
				AND NOT EXISTS (SELECT 1 FROM whet_profiles WHERE ` + inRange + `)`,
			[]any{sp.stream, dayStart, dayStart + day},
		},
		{
			`DELETE FROM whet_streams WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM whet_spans WHERE stream = $1)`,
			[]any{sp.stream},
		},
		{setExtent + ` WHERE id = $1`, []any{sp.stream}},
		{
			`DELETE FROM whet_shapes WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM whet_streams WHERE shape = $1)`,
			[]any{shape},
		},
		{`UPDATE whet_live SET series = series - 1 WHERE start = $1 AND service = $2`, []any{sp.start, service}},
		{`DELETE FROM whet_live WHERE start = $1 AND service = $2 AND series <= 0`, []any{sp.start, service}},
		{
			`DELETE FROM whet_dictionaries WHERE id = $1
				AND NOT EXISTS (SELECT 1 FROM whet_streams WHERE dictionary = $1)`,
			[]any{dictionary},
		},
		{`UPDATE whet_dictionaries SET drops = drops + 1 WHERE id = $1`, []any{dictionary}},
		{`DELETE FROM whet_chunks WHERE ` + unlessStored, []any{dictionary}},
		{`DELETE FROM whet_folded WHERE ` + unlessStored, []any{dictionary}},
	} {
		if err := t.exec(step.statement, step.args...); err != nil {
			return err
		}
	}
	d.Profiles += profiles
	d.cover(extentOf(sp.start, sp.start+hour))
	return nil
}

const setExtent = `UPDATE whet_streams SET
	earliest = (SELECT MIN(start) FROM whet_profiles WHERE stream = whet_streams.id),
	latest = (SELECT MAX(start) FROM whet_profiles WHERE stream = whet_streams.id)`
