package collect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"golang.org/x/sync/semaphore"

	"github.com/whet/whet/internal/profile/prof"
)

const (
	// maxBody is far more than a profile from Go takes, which is gzipped.
	maxBody = 16 << 20
	// smallSize parts the usual upload from a large one, before and after decompression.
	smallSize = 1 << 20

	// A burst waits on disk, so that it does not take the server past its limit of memory.
	spoolMemory = 16 << 20
	spoolDisk   = 2 << 30
)

var errBodyTooLarge = fmt.Errorf("the body is %w of %d MiB; gzip the profile, or profile a shorter time",
	prof.ErrTooLarge, maxBody>>20)

// A spool holds bodies until they can be parsed: in memory while there is room,
// and otherwise in temporary files. Nobody waits for room, so a slow client
// holds up nobody.
type spool struct{ memory, disk *semaphore.Weighted }

func newSpool() *spool {
	return &spool{semaphore.NewWeighted(spoolMemory), semaphore.NewWeighted(spoolDisk)}
}

// A body is what a spool holds, until it is released.
type body struct {
	data    io.ReaderAt
	size    int64
	release func()
}

func (b body) reader() io.Reader { return io.NewSectionReader(b.data, 0, b.size) }

func (b body) bytes() ([]byte, error) {
	data := make([]byte, b.size)
	_, err := io.ReadFull(b.reader(), data)
	return data, err
}

// receive reads all of r, whose length is -1 if unknown.
func (s *spool) receive(r io.Reader, length int64) (body, error) {
	switch {
	case length > maxBody:
		return body{}, errBodyTooLarge
	case length < 0 || length > smallSize || !s.memory.TryAcquire(length):
		return s.receiveToFile(r)
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(r, data); err != nil {
		s.memory.Release(length)
		return body{}, unreadable(err)
	}
	return body{bytes.NewReader(data), length, func() { s.memory.Release(length) }}, nil
}

func (s *spool) receiveToFile(r io.Reader) (body, error) {
	file, err := os.CreateTemp("", "whet-upload-")
	if err != nil {
		return body{}, fmt.Errorf("queue an upload: %w", err)
	}
	unlinked := os.Remove(file.Name()) == nil // so that not even a kill leaves it, except on Windows
	f := &spoolFile{file: file, disk: s.disk}
	release := func() {
		file.Close()
		if !unlinked {
			os.Remove(file.Name())
		}
		s.disk.Release(f.size)
	}
	if _, err := io.CopyBuffer(f, r, make([]byte, 8<<10)); err != nil {
		release()
		if f.err != nil {
			return body{}, f.err
		}
		return body{}, unreadable(err)
	}
	return body{file, f.size, release}, nil
}

// A spoolFile keeps its own error, to tell it from the sender's.
type spoolFile struct {
	file *os.File
	disk *semaphore.Weighted
	size int64
	err  error
}

func (f *spoolFile) Write(p []byte) (n int, err error) {
	switch length := int64(len(p)); {
	case f.size+length > maxBody:
		f.err = errBodyTooLarge
	case !f.disk.TryAcquire(length):
		f.err = fmt.Errorf("%d GiB of uploads are waiting already", spoolDisk>>30)
	default:
		f.size += length
		n, f.err = f.file.Write(p)
	}
	return n, f.err
}

func unreadable(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, "the body came too slowly")
	}
	return invalid("read the body: %w", err)
}
