package interrupt

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestAWriterStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var out strings.Builder
	w := Writer(ctx, &out)
	_, before := io.WriteString(w, "a")
	cancel()
	if _, after := io.WriteString(w, "b"); before != nil || !errors.Is(after, context.Canceled) || out.String() != "a" {
		t.Errorf("wrote %q, with the errors %v and %v", out.String(), before, after)
	}
}
