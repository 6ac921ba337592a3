package prof

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/whet/whet/internal/interrupt"
)

// Open reads and parses the profile at src, which is a file, "-" for stdin, or
// an http or https URL such as http://localhost:6060/debug/pprof/profile?seconds=5.
// A URL that ends in /debug/pprof means the CPU profile.
//
// Errors start with the [Name] of src.
func Open(ctx context.Context, src string, stdin io.Reader) (*Profile, error) {
	data, err := load(ctx, src, stdin)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Name(src), err)
	}
	p, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Name(src), err)
	}
	return p, nil
}

// Name returns what to call src in a message. It hides a URL's password, even
// where the scheme was forgotten.
func Name(src string) string {
	switch {
	case src == "-":
		return "standard input"
	case isURL(src):
		return redact(src)
	case strings.Contains(src, pprofIndex) && strings.Contains(src, "@"):
		return strings.TrimPrefix(redact("http://"+src), "http://")
	}
	return src
}

func isURL(src string) bool { return strings.Contains(src, "://") }

func load(ctx context.Context, src string, stdin io.Reader) ([]byte, error) {
	if src == "-" {
		return interrupt.Await(ctx, func() ([]byte, error) { return readLimited(stdin, 0, maxSize) })
	}
	if isURL(src) {
		return download(ctx, src)
	}
	data, err := interrupt.Await(ctx, func() ([]byte, error) { return readFile(src) })
	if errors.Is(err, fs.ErrNotExist) && strings.Contains(src, pprofIndex) {
		return nil, fmt.Errorf("%w; start a URL with http:// or https://", err)
	}
	return data, err
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, withoutPath(err)
	}
	if info.Size() > maxSize {
		return nil, errTooLarge
	}
	data, err := readLimited(file, int(info.Size()), maxSize)
	return data, withoutPath(err)
}

// withoutPath drops the path from err, since Open names the file.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
