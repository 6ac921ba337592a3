package conform

import (
	"errors"
	"strings"
	"testing"

	"github.com/whet/whet/routerbench/adapter"
)

func TestOursConformsAndEveryRouterGetsAVerdict(t *testing.T) {
	for _, r := range adapter.All() {
		for _, b := range All() {
			if r.Empty {
				continue
			}
			err := b.Try(r)
			if _, ok := errors.AsType[*adapter.Problem](err); err != nil && (!ok || r.Name == adapter.Ours) {
				t.Errorf("%s, %s: %v", r.Name, b.Name, err)
			}
		}
	}
}

func TestTheLateReaderSeesPooledParameters(t *testing.T) {
	for _, r := range adapter.All() {
		if r.Name != adapter.Chi {
			continue
		}
		if err := lateReader(r); err == nil || !strings.Contains(err.Error(), `["bob" "bob"]`) {
			t.Errorf("got %v", err)
		}
	}
}
