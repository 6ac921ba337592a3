package explain

import (
	"testing"

	"github.com/whet/whet/internal/profile/prof"
)

func TestACallIsNamedAsTheCodeWritesIt(t *testing.T) {
	for want, frame := range map[string]prof.Frame{
		"rand.Perm":           {Function: "math/rand/v2.Perm"},
		"yaml.Unmarshal":      {Function: "gopkg.in/yaml%2ev3.Unmarshal"},
		"yaml.Marshal":        {Function: "gopkg.in/yaml.v3.Marshal"},
		"pgx.(*Conn).Query":   {Function: "github.com/jackc/pgx/v5.(*Conn).Query"},
		"v1.(*Pod).DeepCopy":  {Function: "k8s.io/api/core/v1.(*Pod).DeepCopy"},
		"lru.Keys":            {Function: "main.count.Keys.func1", File: "/mod/example.com/lru/v2@v2.0.7/lru.go"},
		"lru.New.inner.func1": {Function: "example.com/lru/v2.New.inner.func1", File: "/mod/example.com/lru/v2@v2.0.7/lru.go"},
	} {
		if got := classify([]prof.Frame{frame}).cause; got != "calls "+want {
			t.Errorf("%s: %s, want calls %s", frame.Function, got, want)
		}
	}
}
