package store

import (
	"sync"

	"github.com/whet/whet/internal/profile/prof"
)

// A union joins the dictionaries of one kind of a service's profiles.
// It lives only in memory, and spares later queries both the joining and the
// loading of those dictionaries.
type union struct {
	*prof.Union
	key     unionKey
	members map[int64]*member // by dictionary
	numbers int               // in all members
}

type unionKey struct {
	service    string
	kind       prof.Kind
	keepsLines bool
	keptLabels string // "" unless the others are folded
}

// A member is a dictionary as a union last saw it.
type member struct {
	head
	numbers []uint32 // for each of its samples, 1 + the union's, or 0 until a query needs it
}

// maxMemberNumbers bounds what a union remembers, at 4 bytes each. The members
// past it are joined afresh by each query.
const maxMemberNumbers = 6 << 20

func (u *union) size() int { return u.Size() + 4*u.numbers }

// A unionCache keeps those last used, up to a size.
type unionCache struct {
	mu     sync.Mutex
	recent []*union // the newest last
}

// take returns a union for the caller alone, who may put it back.
func (c *unionCache) take(key unionKey) *union {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i, u := range c.recent {
		if u.key == key {
			c.recent = append(c.recent[:i:i], c.recent[i+1:]...)
			return u
		}
	}
	return newUnion(key)
}

func newUnion(key unionKey) *union {
	return &union{Union: prof.NewUnion(key.keepsLines), key: key, members: map[int64]*member{}}
}

// put keeps a union, in place of the oldest that pass the limit with it.
func (c *unionCache) put(u *union, limit int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent = append(c.recent, u)
	size := 0
	for i := len(c.recent) - 1; i >= 0; i-- {
		size += c.recent[i].size()
		if size > limit {
			c.recent = append([]*union{}, c.recent[i+1:]...)
			return
		}
	}
}

// memberFor returns a dictionary's numbers, with room for all its samples.
func (u *union) memberFor(t tx, dictionaries *dictionaryCache, id int64) (*member, error) {
	now, err := headOf(t, id)
	if err != nil {
		return nil, err
	}
	m := u.members[id]
	if m != nil && m.head == now {
		return m, nil
	}
	grown := &member{head: now}
	err = dictionaries.use(t, now, func(d *dictionary) {
		grown.numbers = make([]uint32, d.Catalog().Len())
		if m != nil && d.continues(m.head) {
			copy(grown.numbers, m.numbers)
		}
	})
	if err != nil {
		return nil, err
	}
	if m != nil {
		u.numbers -= len(m.numbers)
		delete(u.members, id)
	}
	if u.numbers+len(grown.numbers) <= maxMemberNumbers {
		u.members[id], u.numbers = grown, u.numbers+len(grown.numbers)
	}
	return grown, nil
}

// add adds a member's rows of sums to the union's, and returns those.
func (u *union) add(
	catalogOf func(dictionary int64) (*prof.Catalog, error), m *member, sums, joined []float64, width int,
) ([]float64, error) {
	var join func(int) int
	for number, known := range m.numbers {
		row := sums[number*width:][:width]
		if isZero(row) {
			continue
		}
		if known == 0 {
			if join == nil {
				catalog, err := catalogOf(m.id)
				if err != nil {
					return nil, err
				}
				join = u.Join(catalog)
			}
			known = uint32(1 + join(number))
			m.numbers[number] = known
		}
		if missing := u.Len()*width - len(joined); missing > 0 {
			joined = append(joined, make([]float64, missing)...)
		}
		for i, sum := range row {
			joined[int(known-1)*width+i] += sum
		}
	}
	return joined, nil
}
