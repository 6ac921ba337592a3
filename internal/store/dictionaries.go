package store

import (
	"database/sql"
	"fmt"
	"slices"
	"sync"

	"github.com/whet/whet/internal/prof"
)

// A dictionary is this server's copy of the first chunks of a stored one.
type dictionary struct {
	id int64

	sync.Mutex // held by a writer until it has committed
	*prof.Dictionary
	chunks int

	size int // guarded by the cache
}

func (d *dictionary) forget() { d.Dictionary, d.chunks = prof.NewDictionary(), 0 }

// catchUp loads what is missing of the first chunks.
func (d *dictionary) catchUp(t tx, chunks int) error {
	if d.chunks >= chunks {
		return nil
	}
	var data sql.RawBytes
	err := t.each([]any{&data}, func() error {
		if err := d.Load(data); err != nil {
			d.forget()
			return err
		}
		d.chunks++
		return nil
	}, `SELECT data FROM whet_chunks WHERE dictionary = $1 AND number >= $2 ORDER BY number`, d.id, d.chunks)
	if err == nil && d.chunks != chunks {
		err = fmt.Errorf("%d of %d chunks of stacks are stored", d.chunks, chunks)
		d.forget()
	}
	return err
}

// A dictionaryCache keeps those last used, up to a size.
type dictionaryCache struct {
	mu     sync.Mutex
	recent []*dictionary // the newest last
	byID   map[int64]*dictionary
	size   int
	limit  int
}

func newDictionaryCache(limit int) *dictionaryCache {
	return &dictionaryCache{byID: map[int64]*dictionary{}, limit: limit}
}

// lock returns a dictionary for the caller alone, until unlock.
func (c *dictionaryCache) lock(id int64) *dictionary {
	c.mu.Lock()
	d := c.byID[id]
	if d == nil {
		d = &dictionary{id: id, Dictionary: prof.NewDictionary()}
		c.byID[id] = d
	}
	c.recent = append(slices.DeleteFunc(c.recent, func(other *dictionary) bool { return other == d }), d)
	c.mu.Unlock()
	d.Lock()
	return d
}

func (c *dictionaryCache) unlock(d *dictionary) {
	const leastSize = 16 << 10 // of empty tables
	size := leastSize + d.Size()
	d.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID[d.id] == d {
		c.size, d.size = c.size+size-d.size, size
	}
	for c.size > c.limit && len(c.recent) > 1 {
		oldest := c.recent[0]
		delete(c.byID, oldest.id)
		c.size, c.recent = c.size-oldest.size, slices.Delete(c.recent, 0, 1)
	}
}

// catalog returns at least the samples that t's snapshot refers to.
func (c *dictionaryCache) catalog(t tx, id int64) (*prof.Catalog, error) {
	var chunks int
	if err := t.row(`SELECT chunks FROM whet_dictionaries WHERE id = $1`, id).Scan(&chunks); err != nil {
		return nil, err
	}
	d := c.lock(id)
	defer c.unlock(d)
	if err := d.catchUp(t, chunks); err != nil {
		return nil, err
	}
	return d.Catalog(), nil
}
