package store

import (
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/whet/whet/internal/profile/prof"
)

// A dictionary is this server's copy of the first chunks of a stored one.
type dictionary struct {
	id int64

	sync.Mutex // held by a writer until it has committed
	*prof.Dictionary
	checksums []uint32 // of no chunks, of the first, of the first two, and so on

	size int // guarded by the cache
}

// A head is how a dictionary stands in the database.
type head struct {
	id       int64
	chunks   int
	checksum uint32
}

var errOtherStacks = errors.New("the stored stacks are damaged")

func (d *dictionary) forget() { d.Dictionary, d.checksums = prof.NewDictionary(), []uint32{0} }

func (d *dictionary) chunks() int { return len(d.checksums) - 1 }

// count takes note of a chunk that the dictionary now holds.
func (d *dictionary) count(chunk []byte) {
	d.checksums = append(d.checksums, crc32.Update(d.checksums[d.chunks()], crc32.IEEETable, chunk))
}

// continues reports whether the dictionary begins with the chunks of a head.
func (d *dictionary) continues(h head) bool {
	return d.chunks() >= h.chunks && d.checksums[h.chunks] == h.checksum
}

// catchUp loads what is missing. It starts again if this copy has chunks that the
// database has replaced: in a scrub, or after losing them to a replica that was behind.
func (d *dictionary) catchUp(t tx, h head) (err error) {
	for range 2 {
		if err = d.load(t, h); !errors.Is(err, errOtherStacks) {
			break
		}
		d.forget()
	}
	return err
}

func (d *dictionary) load(t tx, h head) (err error) {
	if d.chunks() < h.chunks {
		var data sql.RawBytes
		err = t.each([]any{&data}, func() error {
			if err := d.Load(data); err != nil {
				return fmt.Errorf("%w: %w", errOtherStacks, err)
			}
			d.count(data)
			return nil
		}, `SELECT data FROM whet_chunks WHERE dictionary = $1 AND number >= $2 ORDER BY number`, d.id, d.chunks())
	}
	if err == nil && !d.continues(h) {
		return errOtherStacks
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
		d = &dictionary{id: id}
		d.forget()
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

// evict forgets a dictionary that is about to be written anew.
func (c *dictionaryCache) evict(id int64) {
	d := c.lock(id)
	defer c.unlock(d)
	d.forget()
}

func headOf(t tx, id int64) (head, error) {
	h := head{id: id}
	err := t.row(`SELECT chunks, checksum FROM whet_dictionaries WHERE id = $1`, id).Scan(&h.chunks, &h.checksum)
	return h, err
}

// use calls f with a dictionary that has at least the samples of a head.
func (c *dictionaryCache) use(t tx, h head, f func(*dictionary)) error {
	d := c.lock(h.id)
	defer c.unlock(d)
	if err := d.catchUp(t, h); err != nil {
		return err
	}
	f(d)
	return nil
}

// catalog returns at least the samples that t's snapshot refers to.
func (c *dictionaryCache) catalog(t tx, id int64) (catalog *prof.Catalog, err error) {
	h, err := headOf(t, id)
	if err == nil {
		err = c.use(t, h, func(d *dictionary) { catalog = d.Catalog() })
	}
	return catalog, err
}
