package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/whet/whet/internal/profile/prof"
)

// An Upload is a profile, and what it is of.
type Upload struct {
	Service  string
	Labels   map[string]string // [VersionLabel] among them; not the instance
	Instance string
	Kind     prof.Kind // if "", the profile's own
	// InTurns says that the instance stands for its deployment, whose others send
	// at other times. Their gauges are averaged, and not added.
	InTurns bool
	// Gauges names the sample types that are levels, beyond those that
	// [prof.SampleType.IsGauge] knows.
	Gauges []string

	// Counters must hold only what they gained in this window. A duration of 0
	// is unknown, and keeps the profile out of rates.
	Start    time.Time
	Duration time.Duration

	// Work is the requests that were served in the window, if Counted.
	Work    int64
	Counted bool

	// Key is the same for an upload and its retries, and for no other upload to
	// the same service, labels, instance and kind.
	Key     []byte
	Profile *prof.Profile
}

const (
	maxNameBytes = 1024              // so that a name fits in PostgreSQL's indexes
	maxWork      = 1_000_000_000_000 // so that sums of millions of profiles fit
	maxBatch     = 64                // uploads that share a commit, and so one wait for the disk
	// maxDuration stops a mistaken one from turning every rate around it to nothing.
	maxDuration = 366 * 24 * time.Hour
	// maxTotal leaves a sum of int64s room for rounding. It is 146 years in nanoseconds, or 4 EiB.
	maxTotal = 1 << 62
	// slightlyNegative is the share of a total that rounding can leave below zero in a window's gains.
	slightlyNegative = 0.01
)

// A Receipt says what became of an upload.
type Receipt struct {
	Added bool // false for a retry of one that is already stored
	// Folded has the keys of the samples' labels that had too many values. Their
	// costs are kept, with [prof.FoldedLabel] for the values that had no room.
	Folded []string
}

// Add returns once the profile is durable. After an error it may have been stored or not.
func (s *Store) Add(ctx context.Context, u Upload) (Receipt, error) {
	if err := u.validate(); err != nil {
		return Receipt{}, fmt.Errorf("%w upload: %w", ErrInvalid, err)
	}
	p := &pendingUpload{Upload: u, done: make(chan struct{})}
	select {
	case s.uploads <- p:
	case <-s.closing.Done():
		return Receipt{}, errors.New("the store is closed")
	case <-ctx.Done():
		return Receipt{}, ctx.Err()
	}
	select {
	case <-p.done:
	case <-ctx.Done():
		return Receipt{}, ctx.Err()
	}
	if p.err != nil {
		return Receipt{}, p.err
	}
	return p.receipt, nil
}

func (u *Upload) validate() error {
	switch {
	case u.Service == "" || len(u.Key) == 0:
		return errors.New("it needs a service and a key")
	case !isText(u.Service) || !isText(u.Instance) || max(len(u.Service), len(u.Instance)) > maxNameBytes:
		return fmt.Errorf("its service and instance must be UTF-8 text of at most %d bytes", maxNameBytes)
	case u.Start.Before(time.Unix(0, 0)) || !u.Start.Before(endOfTime()):
		return fmt.Errorf("it starts at %v, which is not from 1970 to 2200", u.Start.UTC())
	case u.Duration < 0 || u.Duration > maxDuration:
		return fmt.Errorf("its duration is %v, and must be from 0 to a year", u.Duration)
	case u.Work < 0 || u.Work > maxWork:
		return fmt.Errorf("its work must be from 0 to %d", int64(maxWork))
	}
	for column, t := range u.Profile.Types() {
		if len(t.Name)+len(t.Unit) > maxNameBytes {
			return fmt.Errorf("a sample type's name and unit can have at most %d bytes", maxNameBytes)
		}
		positive, negative := u.Profile.Sizes(column)
		if negative > slightlyNegative*positive {
			return fmt.Errorf("its %s has values below zero, which would be taken off other profiles; "+
				"send the profiles, and not their difference", t.Name)
		}
		if positive > maxTotal {
			return fmt.Errorf("its %s adds up to %.3g in the smallest unit, "+
				"which is more than a program can have measured", t.Name, positive)
		}
	}
	return nil
}

func endOfTime() time.Time { return time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC) }

type pendingUpload struct {
	Upload
	done    chan struct{}
	receipt Receipt
	err     error
}

// commitUploads writes the uploads that are waiting as one transaction, since
// syncing the disk costs as much as all the rest.
func (s *Store) commitUploads() {
	defer close(s.closed)
	for {
		var waiting []*pendingUpload
		select {
		case p := <-s.uploads:
			waiting = append(waiting, p)
		case <-s.closing.Done():
			return
		}
		for more := true; more && len(waiting) < maxBatch; {
			select {
			case p := <-s.uploads:
				waiting = append(waiting, p)
			default:
				more = false
			}
		}
		err := s.commit(waiting)
		for _, p := range waiting {
			p.err = cmp.Or(err, p.err)
			close(p.done)
		}
	}
}

// A batch is a transaction that adds uploads.
type batch struct {
	tx
	*Store
	locked map[int64]*dictionary
}

func (s *Store) commit(uploads []*pendingUpload) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	b := batch{Store: s, locked: map[int64]*dictionary{}}
	err := s.db.write(ctx, func(t tx) error {
		b.tx = t
		for _, p := range uploads {
			if p.receipt, p.err = b.add(&p.Upload); p.err != nil && !errors.Is(p.err, ErrLimit) {
				return p.err
			}
		}
		return nil
	})
	for _, d := range b.locked {
		if err != nil {
			d.forget() // It has numbers that the database may not.
		}
		s.dictionaries.unlock(d)
	}
	if err != nil {
		return fmt.Errorf("store the profile: %w", err)
	}
	return nil
}

// add writes nothing before it fails with ErrLimit.
func (b *batch) add(u *Upload) (Receipt, error) {
	shares, start := sharesOf(u), u.Start.UnixNano()
	key := digest(u.Service, shares[0].encode(), u.Instance, string(u.Key))
	// A file that is sent again with its work, or without, is still the same.
	recounted := shares[0].traits
	recounted.Counted = !recounted.Counted
	otherKey := digest(u.Service, recounted.encode(), u.Instance, string(u.Key))
	const findUpload = `SELECT id FROM whet_profiles WHERE upload_key IN ($1, $2)`
	if err := b.row(findUpload, key, otherKey).Scan(new(int64)); !errors.Is(err, sql.ErrNoRows) {
		return Receipt{}, err
	}
	dictionary, err := b.dictionaryFor(u, shares)
	if err == nil {
		err = b.admit(u.Service, streamID(dictionary.id, u.Service, shares[0].encode()), start-start%hour)
	}
	if err != nil {
		return Receipt{}, err
	}
	entries, folded, err := b.number(u, dictionary)
	for _, share := range shares {
		stream := streamID(dictionary.id, u.Service, share.encode())
		if err == nil {
			err = b.enter(u.Service, stream, dictionary.id, share.traits, start)
		}
		if err == nil {
			err = b.insert(u, stream, key, tableOf(entries, share.columns))
		}
		key = digest(string(key)) // Each row needs its own.
	}
	return Receipt{Added: true, Folded: folded}, err
}

func (b *batch) insert(u *Upload, stream int64, key []byte, counts table) error {
	start := u.Start.UnixNano()
	var id int64
	err := b.row(`INSERT INTO whet_profiles
		VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM whet_profiles), $1, $2, $3, $4, $5) RETURNING id`,
		stream, start, u.Instance, key, tallyOf(u, counts).encode()).Scan(&id)
	if err == nil {
		err = b.exec(`INSERT INTO whet_counts VALUES ($1, $2)`, id, counts.encode())
	}
	if err != nil {
		return err
	}
	return b.exec(`INSERT INTO whet_spans VALUES ($1, $2, $3, $6, NULL, NULL), ($1, $4, $5, $6, NULL, NULL)
		ON CONFLICT (stream, width, start) DO UPDATE SET received = excluded.received, tally = NULL, counts = NULL`,
		stream, hour, start-start%hour, day, start-start%day, b.now().UnixNano())
}
