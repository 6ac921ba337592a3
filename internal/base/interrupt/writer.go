package interrupt

import (
	"context"
	"io"
)

// Writer returns a writer that fails once ctx is done, which ends a long output.
func Writer(ctx context.Context, w io.Writer) io.Writer {
	return writerFunc(func(data []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		return w.Write(data)
	})
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }
