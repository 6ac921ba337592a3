package store

import (
	"cmp"
	"database/sql"
	"errors"
	"math/rand/v2"
	"strings"

	"github.com/whet/whet/internal/profile/prof"
)

// slotsOf returns the values of open_for by which an upload finds its dictionary,
// and the one that was filled before that.
func slotsOf(u *Upload) (open, full int64) {
	version, kind := u.Labels[VersionLabel], string(cmp.Or(u.Kind, u.Profile.Kind()))
	return hashID(u.Service, version, kind), hashID(u.Service, version, kind, "full")
}

// A choice is the dictionary that an upload goes to.
type choice struct {
	head
	slot int64
}

// dictionaryFor keeps a minute's gauges in the dictionary that has its first, even
// if that has filled up since: in two streams they would be added, and not averaged.
func (b *batch) dictionaryFor(u *Upload, shares []share) (choice, error) {
	open, full := slotsOf(u)
	if last := shares[len(shares)-1]; last.isGauge(0) {
		c, err := b.dictionaryIn(full)
		if err == nil {
			start := u.Start.UnixNano() / minute * minute
			err = b.row(`SELECT id FROM whet_profiles WHERE stream = $1 AND start >= $2 AND start < $3 LIMIT 1`,
				streamID(c.id, u.Service, last.encode()), start, start+minute).Scan(new(int64))
		}
		if !errors.Is(err, sql.ErrNoRows) {
			return c, err
		}
	}
	c, err := b.dictionaryIn(open)
	if errors.Is(err, sql.ErrNoRows) {
		return choice{head{id: rand.Int64()}, open}, nil
	}
	return c, err
}

func (b *batch) dictionaryIn(slot int64) (choice, error) {
	c := choice{slot: slot}
	err := b.row(`SELECT id, chunks, checksum FROM whet_dictionaries WHERE open_for = $1`, slot).
		Scan(&c.id, &c.chunks, &c.checksum)
	return c, err
}

// number puts an upload's samples in a dictionary, and stores what is new. It
// also returns the keys of the labels that were folded.
func (b *batch) number(u *Upload, c choice) (entries []prof.Entry, folded []string, err error) {
	if b.locked[c.id] == nil {
		b.locked[c.id] = b.dictionaries.lock(c.id)
	}
	d := b.locked[c.id]
	if d.chunks() > c.chunks { // The database has lost some.
		d.forget()
	}
	if err := d.catchUp(b.tx, c.head); err != nil {
		return nil, nil, err
	}
	entries, folded = d.Add(u.Profile)
	for i, key := range folded {
		folded[i] = asText(key)
		err := b.exec(`INSERT INTO whet_folded VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, c.id, folded[i], u.Service)
		if err != nil {
			return nil, nil, err
		}
	}
	return entries, folded, b.saveDictionary(u, c, d)
}

// asText makes a label's key fit for a message, and for PostgreSQL's indexes.
func asText(key string) string {
	const most = 256
	return strings.ToValidUTF8(strings.ReplaceAll(key[:min(len(key), most)], "\x00", "?"), "?")
}

func (b *batch) saveDictionary(u *Upload, c choice, d *dictionary) error {
	if chunk := d.Chunk(); chunk != nil {
		if err := b.exec(`INSERT INTO whet_chunks VALUES ($1, $2, $3)`, c.id, d.chunks(), chunk); err != nil {
			return err
		}
		d.count(chunk)
	} else if c.chunks > 0 {
		return nil
	}
	slot, err := b.slotAt(d.Size(), u, c.slot)
	if err != nil {
		return err
	}
	return b.exec(`INSERT INTO whet_dictionaries VALUES ($1, $2, $3, $4, 0)
		ON CONFLICT (id) DO UPDATE
		SET open_for = excluded.open_for, chunks = excluded.chunks, checksum = excluded.checksum`,
		c.id, slot, d.chunks(), d.checksums[d.chunks()])
}

// slotAt returns where a dictionary belongs at some size. A full one may grow by
// a quarter more, to finish its minutes.
func (b *batch) slotAt(size int, u *Upload, slot int64) (sql.NullInt64, error) {
	limit := b.limits.dictionaryBytes
	if size < limit || size >= limit+limit/4 {
		return sql.NullInt64{Int64: slot, Valid: size < limit}, nil
	}
	_, full := slotsOf(u)
	err := b.exec(`UPDATE whet_dictionaries SET open_for = NULL WHERE open_for = $1`, full)
	return sql.NullInt64{Int64: full, Valid: true}, err
}
