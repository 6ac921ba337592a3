package prof

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/whet/whet/internal/base/interrupt"
)

// maxDownloads is how many URLs are read at once.
const maxDownloads = 64

// Open reads the profile at src, which is a file, "-" for stdin, or an http or
// https URL such as http://localhost:6060/debug/pprof/profile?seconds=5.
// A URL that ends in /debug/pprof means the CPU profile.
//
// Errors start with the [Name] of src.
func Open(ctx context.Context, src string, stdin io.Reader) (*Profile, error) {
	return OpenAll(ctx, []string{src}, stdin)
}

// OpenAll reads one or more sources as [Open] does, and adds them up as [Merge]
// does. It takes memory for the sum, not for each. URLs are read at the same time.
func OpenAll(ctx context.Context, srcs []string, stdin io.Reader) (*Profile, error) {
	workers := runtime.GOMAXPROCS(0)
	if slices.ContainsFunc(srcs, IsURL) {
		workers = maxDownloads
	}
	shares := slices.Collect(slices.Chunk(srcs, (len(srcs)+workers-1)/workers))
	sums := make([]*builder, len(shares))
	group, groupCtx := errgroup.WithContext(ctx)
	for i, share := range shares {
		group.Go(func() (err error) {
			sums[i], err = interrupt.Await(groupCtx, func() (*builder, error) { return newReader(len(srcs)).sum(groupCtx, share, stdin) })
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, b := range sums[1:] {
		if err := sums[0].add(b.profile()); err != nil {
			return nil, fmt.Errorf("%s: %w", Name(shares[i+1][0]), err)
		}
	}
	return sums[0].profile(), nil
}

// ReadUpload returns a source of [Open] in a form that an [UploadParser] reads, and
// if it can in at most limit bytes. A profile that needs no converting is returned
// as it is, since a server knows a duplicate by its bytes, whoever sends them.
func ReadUpload(ctx context.Context, src string, stdin io.Reader, limit int) ([]byte, error) {
	return interrupt.Await(ctx, func() ([]byte, error) {
		var data bytes.Buffer
		reply, err := fetch(ctx, &data, src, stdin)
		if err != nil {
			return nil, err
		}
		if !isServed(reply) && data.Len() <= limit {
			if _, err := new(UploadParser).Parse(data.Bytes()); err == nil {
				return data.Bytes(), nil
			}
		}
		r := newReader(1)
		if err := r.addFetched(data.Bytes(), reply); err != nil {
			return nil, err
		}
		view, err := NewView(r.b.profile(), nil, Query{})
		if err != nil {
			return nil, err
		}
		var converted bytes.Buffer
		err = view.WritePprof(&converted)
		return converted.Bytes(), err
	})
}

func (r *reader) sum(ctx context.Context, srcs []string, stdin io.Reader) (*builder, error) {
	var data bytes.Buffer
	for _, src := range srcs {
		if err := r.load(ctx, &data, src, stdin); err != nil {
			return nil, fmt.Errorf("%s: %w", Name(src), err)
		}
	}
	return r.b, nil
}

// IsURL tells a source that is downloaded from one that is a file.
func IsURL(src string) bool { return strings.Contains(src, "://") }

// load adds one source, with data as its buffer.
func (r *reader) load(ctx context.Context, data *bytes.Buffer, src string, stdin io.Reader) error {
	reply, err := fetch(ctx, data, src, stdin)
	if err != nil {
		return err
	}
	return r.addFetched(data.Bytes(), reply)
}

// fetch replaces data by the bytes at src. Only a URL has a reply.
func fetch(ctx context.Context, data *bytes.Buffer, src string, stdin io.Reader) (reply http.Header, err error) {
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case src == "-":
		return nil, readLimited(data, stdin, 0, maxSize)
	case IsURL(src):
		return download(ctx, data, src)
	}
	return nil, loadFile(data, src)
}

func isServed(reply http.Header) bool { return reply.Values(TermsHeader) != nil }

func (r *reader) addFetched(data []byte, reply http.Header) error {
	if !isServed(reply) {
		return r.add(data)
	}
	p, err := parseServed(data, reply.Get(TermsHeader))
	if err != nil {
		return err
	}
	return r.b.add(p)
}

func loadFile(data *bytes.Buffer, src string) error {
	err := withoutPath(readFile(data, src))
	if errors.Is(err, fs.ErrNotExist) && strings.Contains(src, IndexPath) {
		return fmt.Errorf("%w; start a URL with http:// or https://", err)
	}
	return err
}

func readFile(data *bytes.Buffer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxSize {
		return tooLarge(maxSize)
	}
	return readLimited(data, file, int(info.Size()), maxSize)
}

// withoutPath drops the path from err, since Open names the file.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
