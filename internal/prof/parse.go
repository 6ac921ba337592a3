package prof

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

// Limits on input, far above real profiles. Go records at most 1,024 frames.
const (
	maxSize  = 256 << 20
	maxDepth = 16384
	maxTypes = 256
)

var (
	errEmpty      = errors.New("it is empty; a CPU profile is written only when profiling stops")
	errNotProfile = errors.New("not a pprof profile")
	errTooLarge   = fmt.Errorf("larger than the limit of %d MiB, uncompressed; profile a shorter time", maxSize>>20)
	errTooDeep    = fmt.Errorf("its stack is deeper than the limit of %d frames", maxDepth)
)

// Parse reads a profile in pprof's format, or in one of the legacy text
// formats, gzipped or not. It keeps no reference to data.
//
// It refuses more than 256 MiB, before or after decompression, and stacks of
// more than 16,384 frames, inlined ones included.
func Parse(data []byte) (*Profile, error) {
	data, err := decompress(data, maxSize)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, errEmpty
	}
	p, err := decode(data)
	switch {
	case err == nil:
		return p, nil
	case isText(data):
		return parseText(data)
	case errors.Is(err, errEncoding):
		return nil, fmt.Errorf("%w: %w", errNotProfile, err)
	default:
		return nil, err
	}
}

// decompress returns data itself unless it is gzipped.
func decompress(data []byte, limit int) ([]byte, error) {
	if len(data) > limit {
		return nil, errTooLarge
	}
	if !bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		return data, nil
	}
	plain, err := gunzip(data, limit)
	switch {
	case err == nil || errors.Is(err, errTooLarge):
		return plain, err
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return nil, errTruncated
	default:
		return nil, fmt.Errorf("decompress: %w", err)
	}
}

func gunzip(data []byte, limit int) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	// The last four bytes state the size, but are noise in a truncated file.
	stated := binary.LittleEndian.Uint32(data[len(data)-4:])
	return readLimited(r, int(min(int64(stated), 32*int64(len(data)), int64(limit))), limit)
}

// readLimited reads all of r, or fails with errTooLarge just past limit.
func readLimited(r io.Reader, sizeHint, limit int) ([]byte, error) {
	buf := bytes.NewBuffer(make([]byte, 0, sizeHint+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(r, int64(limit)+1)); err != nil {
		return nil, err
	}
	if buf.Len() > limit {
		return nil, errTooLarge
	}
	return buf.Bytes(), nil
}
