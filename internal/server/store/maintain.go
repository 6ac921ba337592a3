package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// Maintain drops the profiles that have passed the retention, and sums the hours
// and days that have ended. With nothing to do it costs a few reads, so call it
// every few seconds. Queries are exact without it, but slower.
func (s *Store) Maintain(ctx context.Context) (Dropped, error) {
	now := s.now().UnixNano()
	dropped, err := s.dropExpired(ctx, now)
	if err == nil {
		err = s.scrubDictionaries(ctx)
	}
	if err != nil {
		return dropped, fmt.Errorf("drop old profiles: %w", err)
	}
	// Waiting for a pause keeps a late run of uploads from being summed after each.
	const pause = int64(2 * time.Second)
	for _, width := range []int64{hour, day} {
		const isDue = `width = $1 AND tally IS NULL AND start <= $2 AND received <= $3`
		if err := s.eachSpan(ctx, s.sumUp, isDue, width, now-width, now-pause); err != nil {
			return dropped, fmt.Errorf("sum profiles: %w", err)
		}
	}
	if s.db.tidy != "" {
		_, err = s.db.writer.ExecContext(context.WithoutCancel(ctx), s.db.tidy)
	}
	return dropped, err
}

// A span is an hour or a day of a stream.
type span struct{ stream, width, start int64 }

// eachSpan has work change spans until none meets a condition. It takes the
// write lock for short spells, so that uploads go on.
func (s *Store) eachSpan(ctx context.Context, work func(tx, span) error, condition string, args ...any) error {
	next := func(t tx) (sp span, err error) {
		err = t.row(`SELECT stream, width, start FROM whet_spans WHERE `+condition+` LIMIT 1`, args...).
			Scan(&sp.stream, &sp.width, &sp.start)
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
			const spell = 20 * time.Millisecond // for which an upload may have to wait
			for end := time.Now().Add(spell); time.Now().Before(end); {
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

// sumUp stores a span's tally, and its counts if they spare queries much reading.
func (s *Store) sumUp(t tx, sp span) error {
	streams, err := streamsWhere(t, `id = $1`, sp.stream)
	if err != nil {
		return err
	}
	stream := streams[0]
	catalog, err := s.dictionaries.catalog(t, stream.dictionary)
	if err != nil {
		return err
	}
	width, counts := len(stream.Types), tableReader{samples: catalog.Len()}
	all, sums, read := tally{totals: make([]float64, width)}, make([]float64, width*(catalog.Len()+1)), 0
	used := make([]bool, catalog.Len())
	scan := scan{tx: t, widest: narrower(sp.width), withCounts: true, visit: func(p *part) error {
		const rowCost = 500 // in bytes of counts that take as long to read
		all.add(p)
		read += rowCost + len(p.counts)
		if err := counts.open(p.counts, width); err != nil {
			return err
		}
		counts.mark(used)
		for column := range stream.Types {
			weight := p.weight(stream.isGauge(column))
			all.totals[column] += weight * p.totals[column]
			if err := counts.addColumn(sums[column:], width, column, weight); err != nil {
				return err
			}
		}
		return nil
	}}
	if err := scan.run(streams, sp.start, sp.start+sp.width); err != nil {
		return err
	}
	// A sum takes room, so it is kept only if it is this many times quicker to read than its parts.
	const leastGain = 4
	var summed any // NULL
	if encoded := sparse(sums, width, used).encode(); len(encoded) <= read/leastGain {
		summed = encoded
	}
	return t.exec(`UPDATE whet_spans SET tally = $4, counts = $5 WHERE stream = $1 AND width = $2 AND start = $3`,
		sp.stream, sp.width, sp.start, all.encode(), summed)
}
