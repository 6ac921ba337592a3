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
// Errors name src, with any password redacted.
func Open(ctx context.Context, src string, stdin io.Reader) (*Profile, error) {
	name, data, err := load(ctx, src, stdin)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// load returns the content of src, and what to call src in an error.
func load(ctx context.Context, src string, stdin io.Reader) (name string, data []byte, err error) {
	if src == "-" {
		data, err = interrupt.Await(ctx, func() ([]byte, error) { return readLimited(stdin, 0, maxSize) })
		return "standard input", data, err
	}
	if strings.Contains(src, "://") {
		data, err = download(ctx, src)
		return redact(src), data, err
	}
	data, err = interrupt.Await(ctx, func() ([]byte, error) { return readFile(src) })
	if errors.Is(err, fs.ErrNotExist) && strings.Contains(src, pprofIndex) {
		name = strings.TrimPrefix(redact("http://"+src), "http://")
		return name, nil, fmt.Errorf("%w; start a URL with http:// or https://", err)
	}
	return src, data, err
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
