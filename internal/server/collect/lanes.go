package collect

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/whet/whet/internal/profile/prof"
)

// smallLanes is enough uploads at once for the store to sync many together.
const smallLanes = 16

var errNotSmall = errors.New("it needs the large lane")

// Lanes bound the memory of uploads from when they are parsed until they are
// stored. Large ones go one at a time, and don't hold up the others.
type lanes struct{ small, large chan *lane }

func newLanes() lanes {
	l := lanes{make(chan *lane, smallLanes), make(chan *lane, 1)}
	for range smallLanes {
		l.small <- &lane{isSmall: true}
	}
	l.large <- new(lane)
	return l
}

// A lane has the buffers for one upload.
type lane struct {
	isSmall bool
	parser  prof.UploadParser
	gzip    gzip.Reader
	plain   bytes.Buffer
}

// A parcel is an upload, not yet parsed.
type parcel struct {
	claims
	profile, prev []byte
}

// accept waits for a lane, and only then opens a parcel of some size and stores it.
func (c *Collector) accept(ctx context.Context, size int64, open func() (parcel, error)) (receipt Receipt, err error) {
	began := time.Now()
	c.metrics.waiting.Add(1)
	defer func() {
		c.metrics.waiting.Add(-1)
		c.metrics.observeUpload(size, time.Since(began))
	}()
	if size <= smallSize {
		if receipt, err = c.acceptIn(ctx, c.lanes.small, open); !errors.Is(err, errNotSmall) {
			return receipt, err
		}
	}
	return c.acceptIn(ctx, c.lanes.large, open)
}

func (c *Collector) acceptIn(ctx context.Context, free chan *lane, open func() (parcel, error)) (Receipt, error) {
	var l *lane
	select {
	case l = <-free:
		defer func() { free <- l }()
	case <-ctx.Done():
		return Receipt{}, ctx.Err()
	}
	parcel, err := open()
	if err != nil {
		return Receipt{}, err
	}
	p, err := l.parse(parcel.profile)
	if err != nil {
		return Receipt{}, invalid("profile: %w", err)
	}
	var prev *prof.Profile
	if len(parcel.prev) > 0 {
		if prev, err = l.parse(parcel.prev); err != nil {
			return Receipt{}, invalid("prev_profile: %w", err)
		}
	}
	upload, leftOut, err := parcel.upload(p, prev)
	if err != nil {
		return Receipt{}, err
	}
	upload.Key = parcel.key()
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	stored, err := c.store.Add(ctx, upload)
	return Receipt{Duplicate: !stored.Added, LeftOut: leftOut, Folded: stored.Folded}, err
}

// parse decompresses for a small lane itself, since gzip's stated size can be
// wrong. It leaves what does not decompress to the large lane, for the parser's message.
func (l *lane) parse(data []byte) (*prof.Profile, error) {
	if !l.isSmall || !isGzip(data) {
		return l.parser.Parse(data)
	}
	l.plain.Reset()
	err := l.gzip.Reset(bytes.NewReader(data))
	if err == nil {
		_, err = l.plain.ReadFrom(io.LimitReader(&l.gzip, smallSize-bytes.MinRead))
	}
	if err != nil || l.plain.Len() == smallSize-bytes.MinRead || isGzip(l.plain.Bytes()) {
		return nil, errNotSmall
	}
	return l.parser.Parse(l.plain.Bytes())
}

func isGzip(data []byte) bool { return bytes.HasPrefix(data, []byte{0x1f, 0x8b}) }
