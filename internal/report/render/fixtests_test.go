package render

import (
	"strings"
	"testing"

	"github.com/whet/whet/internal/report/doc"
	"github.com/whet/whet/internal/rewrite/fix"
)

func TestOnlyALowLikenessComesWithAWarning(t *testing.T) {
	for share, want := range map[float64]bool{0.2: true, 0.9: false} {
		var page strings.Builder
		if err := doc.Markdown(&page, Fix(&fix.Result{Likenesses: []fix.Likeness{{Share: share}}})); err != nil {
			t.Fatal(err)
		}
		if got := strings.Contains(page.String(), "production spends mostly on other lines"); got != want {
			t.Errorf("with a likeness of %v, the warning is shown: %v\n%s", share, got, &page)
		}
	}
}
