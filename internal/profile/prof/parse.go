package prof

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"runtime"

	"github.com/klauspost/compress/gzip"

	"github.com/whet/whet/internal/gocode/symbol"
)

// Limits on input, far above real profiles. Go records at most 1,024 frames.
const (
	maxSize   = 256 << 20
	maxDepth  = 16384
	maxFrames = 50_000_000 // in the tree of all stacks
	maxTypes  = 256
)

var (
	errEmpty      = errors.New("it is empty; a CPU profile is written only when profiling stops")
	errNotProfile = errors.New("not a pprof profile")
	errTooDeep    = fmt.Errorf("its stack is deeper than the limit of %d frames", maxDepth)

	// ErrTooLarge marks input that is over the limit of size.
	ErrTooLarge = errors.New("larger than the limit")
)

func tooLarge(limit int) error {
	return fmt.Errorf("%w of %d MiB, uncompressed; profile a shorter time", ErrTooLarge, limit>>20)
}

func tooManyFrames(limit int) error {
	return fmt.Errorf("its call tree is %w of %d frames", ErrTooLarge, limit)
}

// Parse reads a profile in pprof's format, or in one of the legacy formats,
// gzipped or not. It keeps no reference to data.
//
// It refuses more than 256 MiB, before or after decompression, and stacks of
// more than 16,384 frames, inlined ones included.
func Parse(data []byte) (*Profile, error) {
	r := newReader(1)
	if err := r.add(data); err != nil {
		return nil, err
	}
	return r.b.profile(), nil
}

// Limits on an upload, which bound the memory that a server needs for one.
const (
	MaxUploadSize   = 32 << 20 // before and after decompression
	MaxUploadFrames = 3_000_000
)

// An UploadParser reads profiles that others send, one at a time, with the same
// buffers for all. Its zero value is ready.
type UploadParser struct{ r reader }

// Parse is like the function [Parse], with lower limits and no legacy formats.
func (u *UploadParser) Parse(data []byte) (*Profile, error) {
	r := &u.r
	r.b, r.frames, r.frameLimit = newBuilder(), 0, MaxUploadFrames
	defer func() {
		if r.b = nil; r.plain.Cap() > 1<<20 {
			*r = reader{} // Only small buffers are worth keeping.
		}
	}()
	data, err := r.decompress(data, MaxUploadSize)
	if err != nil {
		return nil, err
	}
	o, err := readOutline(data)
	if err != nil {
		return nil, explainUnread(data, err)
	}
	if err := r.decode(o); err != nil {
		return nil, err
	}
	return r.prunedProfile(o)
}

// explainUnread says why data has no outline.
func explainUnread(data []byte, cause error) error {
	switch {
	case len(data) == 0:
		return errEmpty
	case isText(data) && isHTML(data):
		return errHTML
	case bytes.HasPrefix(data, []byte("go 1.")) && bytes.Contains(data[:min(len(data), 16)], []byte(" trace\x00")):
		return fmt.Errorf("%w: it is an execution trace; `go tool trace -pprof=sync` makes a profile of one", errNotProfile)
	case isText(data) && symbol.IsDump(firstLine(data)):
		return fmt.Errorf("%w: it is a dump of goroutines; take their profile without debug=2", errNotProfile)
	case isText(data):
		return fmt.Errorf("%w: it is text that starts %q", errNotProfile, firstLine(data))
	case errors.Is(cause, errEncoding):
		return fmt.Errorf("%w: %w", errNotProfile, cause)
	}
	return cause
}

// A reader adds up encoded profiles, with the same buffers for all.
type reader struct {
	decoder
	gzip  gzip.Reader
	plain bytes.Buffer
}

// newReader takes the number of files that will be read, by it and by others.
func newReader(files int) *reader {
	r := &reader{decoder: decoder{b: newBuilder(), frameLimit: maxFrames}}
	if files == 1 {
		r.processors = min(runtime.GOMAXPROCS(0), 4) // More would repeat too many stacks.
	}
	return r
}

func (r *reader) add(data []byte) error {
	data, err := r.decompress(data, maxSize)
	if err != nil {
		return err
	}
	o, err := readOutline(data)
	if err != nil || o[fieldDropFrames].integer != 0 {
		if data, err = modernise(data, err); err != nil {
			return err
		}
		if o, err = readOutline(data); err != nil {
			return err
		}
	}
	return r.decode(o)
}

// decompress returns data itself unless it is gzipped. Otherwise the result is
// valid until the next call.
func (r *reader) decompress(data []byte, limit int) ([]byte, error) {
	if len(data) > limit {
		return nil, tooLarge(limit)
	}
	if !bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		return data, nil
	}
	switch err := r.gunzip(data, limit); {
	case err == nil || errors.Is(err, ErrTooLarge):
		return r.plain.Bytes(), err
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return nil, errTruncated
	default:
		return nil, fmt.Errorf("decompress: %w", err)
	}
}

func (r *reader) gunzip(data []byte, limit int) error {
	if err := r.gzip.Reset(bytes.NewReader(data)); err != nil {
		return err
	}
	// The last four bytes state the size, but are noise in a truncated file.
	stated := binary.LittleEndian.Uint32(data[len(data)-4:])
	return readLimited(&r.plain, &r.gzip, int(min(int64(stated), 32*int64(len(data)), int64(limit))), limit)
}

// readLimited replaces buf by all of r, or fails with ErrTooLarge just past limit.
func readLimited(buf *bytes.Buffer, r io.Reader, sizeHint, limit int) error {
	if buf.Reset(); buf.Cap() < sizeHint+bytes.MinRead {
		*buf = *bytes.NewBuffer(newTable[byte](sizeHint + bytes.MinRead)[:0])
	}
	if _, err := buf.ReadFrom(io.LimitReader(r, int64(limit)+1)); err != nil {
		return err
	}
	if buf.Len() > limit {
		return tooLarge(limit)
	}
	return nil
}
