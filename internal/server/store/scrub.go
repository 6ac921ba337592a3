package store

import (
	"context"
	"database/sql"
	"errors"
)

// A dictionary outlives its oldest profiles, and their labels may name users. So
// after a drop it is written anew, with only the samples that some profile still
// has. Those keep their numbers, and no profile needs to change.

// A scrub finds the samples of a dictionary that are in use.
type scrub struct {
	*Store
	id, drops int64 // the dictionary's
	used      []bool
	// lastProfile is the highest id of any profile that it has seen.
	lastProfile int64
}

// scrubDictionaries scrubs each that has lost profiles. The long read takes no
// lock; what was uploaded meanwhile is read under one.
func (s *Store) scrubDictionaries(ctx context.Context) error {
	for {
		sc := scrub{Store: s}
		err := s.db.read(ctx, sc.begin)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		if err == nil {
			err = s.db.write(ctx, sc.rewrite)
		}
		if err != nil {
			return err
		}
	}
}

func (sc *scrub) begin(t tx) error {
	err := t.row(`SELECT id, drops, (SELECT COALESCE(MAX(id), 0) FROM whet_profiles)
		FROM whet_dictionaries WHERE drops > 0 LIMIT 1`).
		Scan(&sc.id, &sc.drops, &sc.lastProfile)
	if err != nil {
		return err
	}
	streams, err := streamsWhere(t, `dictionary = $1`, sc.id)
	if err != nil {
		return err
	}
	return sc.markUsed(t, streams, 0)
}

func (sc *scrub) markLatest(t tx) error {
	var from int64
	streams, err := streamsWhere(t, `dictionary = $1 AND id IN (SELECT stream FROM whet_profiles WHERE id > $2)`,
		sc.id, sc.lastProfile)
	if err == nil {
		err = t.row(`SELECT COALESCE(MIN(start), 0) FROM whet_profiles WHERE id > $1`, sc.lastProfile).Scan(&from)
	}
	if err != nil {
		return err
	}
	return sc.markUsed(t, streams, from)
}

func (sc *scrub) markUsed(t tx, streams []*stream, from int64) error {
	catalog, err := sc.dictionaries.catalog(t, sc.id)
	if err != nil {
		return err
	}
	sc.used = append(sc.used, make([]bool, max(0, catalog.Len()-len(sc.used)))...)
	counts := tableReader{samples: catalog.Len()}
	scan := scan{tx: t, widest: day, withCounts: true, visit: func(p *part) error {
		if err := counts.open(p.counts, len(p.stream.Types)); err != nil {
			return err
		}
		counts.mark(sc.used)
		return nil
	}}
	return scan.run(streams, from, nanos(endOfTime()))
}

func (sc *scrub) rewrite(t tx) error {
	id := sc.id
	var drops int64
	err := t.row(`SELECT drops FROM whet_dictionaries WHERE id = $1`, id).Scan(&drops)
	hasMoreDrops := err == nil && drops != sc.drops
	if isOvertaken := errors.Is(err, sql.ErrNoRows) || hasMoreDrops; isOvertaken {
		return nil
	}
	if err == nil {
		err = sc.markLatest(t)
	}
	if err == nil {
		err = t.exec(`UPDATE whet_dictionaries SET drops = 0 WHERE id = $1`, id)
	}
	if err != nil {
		return err
	}
	catalog, err := sc.dictionaries.catalog(t, id)
	if err != nil {
		return err
	}
	scrubbed, isSmaller := catalog.Only(sc.used)
	if !isSmaller {
		return nil
	}
	d := dictionary{checksums: []uint32{0}}
	chunk := scrubbed.Chunk()
	d.count(chunk)
	sc.dictionaries.evict(id)
	err = t.exec(`DELETE FROM whet_chunks WHERE dictionary = $1`, id)
	if err == nil {
		err = t.exec(`INSERT INTO whet_chunks VALUES ($1, 0, $2)`, id, chunk)
	}
	if err != nil {
		return err
	}
	return t.exec(`UPDATE whet_dictionaries SET chunks = 1, checksum = $2 WHERE id = $1`, id, d.checksums[1])
}
