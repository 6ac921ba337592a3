package prof

import (
	"errors"
	"fmt"
	"slices"
)

// An idMap translates the ids of a file to indices of the model. Writers
// nearly always count from 1, and those ids need no hashing.
type idMap[ID ~uint32] struct {
	what   string
	dense  []ID // index+1, so that 0 means unset
	sparse map[uint64]ID
}

// reset empties the map for a file that has count entries.
func (m *idMap[ID]) reset(what string, count int) {
	m.what, m.sparse = what, map[uint64]ID{}
	m.dense = slices.Grow(m.dense[:0], count+1)[:count+1]
	clear(m.dense)
}

func (m *idMap[ID]) define(id uint64, index ID) error {
	if id == 0 {
		return errors.New("it has no id")
	}
	if _, taken := m.lookup(id); taken {
		return fmt.Errorf("id %d is used twice", id)
	}
	if id < uint64(len(m.dense)) {
		m.dense[id] = index + 1
	} else {
		m.sparse[id] = index + 1
	}
	return nil
}

func (m *idMap[ID]) lookup(id uint64) (ID, bool) {
	var stored ID
	if id < uint64(len(m.dense)) {
		stored = m.dense[id]
	} else {
		stored = m.sparse[id]
	}
	return stored - 1, stored != 0
}

func (m *idMap[ID]) missing(id uint64) error {
	return fmt.Errorf("there is no %s with id %d", m.what, id)
}
