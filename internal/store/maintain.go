package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Maintain drops each hour whose last upload is older than retention, unless that
// is 0, and sums the hours and days that have ended. With nothing to do it costs
// a few reads, so call it every few seconds. Queries are exact without it, but slower.
func (s *Store) Maintain(ctx context.Context, retention time.Duration) error {
	now := s.now().UnixNano()
	if retention > 0 {
		err := s.eachSpan(ctx, s.drop, `width = $1 AND received < $2`, hour, now-int64(retention))
		if err != nil {
			return fmt.Errorf("drop old profiles: %w", err)
		}
	}
	// Waiting for a pause keeps a late run of uploads from being summed after each.
	const pause = int64(2 * time.Second)
	for _, width := range []int64{hour, day} {
		if err := s.eachSpan(ctx, s.sumUp, `width = $1 AND tally IS NULL AND start <= $2 AND received <= $3`, width, now-width, now-pause); err != nil {
			return fmt.Errorf("sum profiles: %w", err)
		}
	}
	if s.db.tidy == "" {
		return nil
	}
	_, err := s.db.writer.ExecContext(context.WithoutCancel(ctx), s.db.tidy)
	return err
}

// A span is an hour or a day of a stream.
type span struct{ stream, width, start int64 }

// eachSpan has work change spans until none meets a condition. It takes the
// write lock for short spells, so that uploads go on.
func (s *Store) eachSpan(ctx context.Context, work func(tx, span) error, condition string, args ...any) error {
	next := func(t tx) (sp span, err error) {
		err = t.row(`SELECT stream, width, start FROM whet_spans WHERE `+condition+` LIMIT 1`, args...).Scan(&sp.stream, &sp.width, &sp.start)
		return sp, err
	}
	for {
		err := s.db.read(ctx, func(t tx) error { _, err := next(t); return err })
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		if err != nil {
			return err
		}
		err = s.db.write(ctx, func(t tx) error {
			for end := time.Now().Add(20 * time.Millisecond); time.Now().Before(end); {
				sp, err := next(t)
				if errors.Is(err, sql.ErrNoRows) {
					break
				}
				if err == nil {
					err = work(t, sp)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
}

// drop deletes an hour, and then whatever nothing is left in.
func (s *Store) drop(t tx, sp span) error {
	var dictionary int64
	if err := t.row(`SELECT dictionary FROM whet_streams WHERE id = $1`, sp.stream).Scan(&dictionary); err != nil {
		return err
	}
	const inRange, dayRow = `stream = $1 AND start >= $2 AND start < $3`, `stream = $1 AND start = $2 AND width = $3`
	dayStart := sp.start - sp.start%day
	for _, step := range []struct {
		statement string
		args      []any
	}{
		{`DELETE FROM whet_counts WHERE profile IN (SELECT id FROM whet_profiles WHERE ` + inRange + `)`, []any{sp.stream, sp.start, sp.start + hour}},
		{`DELETE FROM whet_profiles WHERE ` + inRange, []any{sp.stream, sp.start, sp.start + hour}},
		{`DELETE FROM whet_spans WHERE ` + dayRow, []any{sp.stream, sp.start, hour}},
		{`UPDATE whet_spans SET tally = NULL, counts = NULL WHERE ` + dayRow, []any{sp.stream, dayStart, day}},
		{`DELETE FROM whet_spans WHERE ` + inRange + ` AND NOT EXISTS (SELECT 1 FROM whet_profiles WHERE ` + inRange + `)`, []any{sp.stream, dayStart, dayStart + day}},
		{`DELETE FROM whet_streams WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM whet_spans WHERE stream = $1)`, []any{sp.stream}},
		{`DELETE FROM whet_dictionaries WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM whet_streams WHERE dictionary = $1)`, []any{dictionary}},
		{`DELETE FROM whet_chunks WHERE dictionary = (SELECT CAST($1 AS BIGINT) WHERE NOT EXISTS (SELECT 1 FROM whet_dictionaries WHERE id = $1))`, []any{dictionary}},
	} {
		if err := t.exec(step.statement, step.args...); err != nil {
			return err
		}
	}
	return nil
}

// sumUp stores a span's tally, and its counts if they spare queries much reading.
func (s *Store) sumUp(t tx, sp span) error {
	stream := stream{id: sp.stream}
	var encoded []byte
	err := t.row(`SELECT dictionary, traits FROM whet_streams WHERE id = $1`, sp.stream).Scan(&stream.dictionary, &encoded)
	if err == nil {
		err = json.Unmarshal(encoded, &stream.traits)
	}
	if err != nil {
		return err
	}
	catalog, err := s.dictionaries.catalog(t, stream.dictionary)
	if err != nil {
		return err
	}
	width, counts := len(stream.Types), tableReader{samples: catalog.Len()}
	all, sums, read := tally{totals: make([]float64, width)}, make([]float64, width*(catalog.Len()+1)), 0
	scan := scan{tx: t, stream: &stream, widest: narrower(sp.width), withCounts: true, visit: func(p *part) error {
		const rowCost = 500 // in bytes of counts that take as long to read
		all.add(p)
		read += rowCost + len(p.counts)
		if err := counts.open(p.counts, width); err != nil {
			return err
		}
		for column, sampleType := range stream.Types {
			weight := p.weight(sampleType.IsGauge())
			all.totals[column] += weight * p.totals[column]
			if err := counts.addColumn(sums[column:], width, column, weight); err != nil {
				return err
			}
		}
		return nil
	}}
	if err := scan.run(sp.start, sp.start+sp.width); err != nil {
		return err
	}
	var summed any // NULL
	if encoded := sparse(sums, width).encode(); len(encoded) <= read/4 {
		summed = encoded
	}
	return t.exec(`UPDATE whet_spans SET tally = $4, counts = $5 WHERE stream = $1 AND width = $2 AND start = $3`, sp.stream, sp.width, sp.start, all.encode(), summed)
}
