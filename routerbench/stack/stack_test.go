package stack

import (
	"net/http"
	"slices"
	"testing"

	"github.com/whet/whet/routerbench/routes"
)

func TestAPlayerGoesOnWhereItStoppedWithFreshState(t *testing.T) {
	var seen []string
	p := HTTP(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, r.URL.Path+r.PathValue("left")+w.Header().Get("Left"))
		r.SetPathValue("left", " value")
		w.Header().Set("Left", " header")
	})).Player(Record([]routes.Request{routes.NewRequest("GET", "/a", 0), routes.NewRequest("GET", "/b", 0)}))
	p.Fresh(1)
	p.Fresh(2)
	p.Repeat(1)
	if want := []string{"/a", "/b", "/a", "/a value header"}; !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
}
