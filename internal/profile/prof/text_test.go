package prof

import (
	"errors"
	"maps"
	"strings"
	"testing"
)

const (
	goroutineText = `goroutine profile: total 5
3 @ 0x11 0x21
#	0x20	main.serve+0x1	/src/main.go:9

2 @ 0x11 0x31
# labels: {"route":"/a \"b\"", "zone":"x"}
#	0x30	main.wait+0x1	/src/main.go:20
`
	heapText = `heap profile: 1: 8 [5: 40] @ heap/2
1: 8 [3: 24] @ 0x21
#	0x20	main.serve+0x1	/src/main.go:9

0: 0 [2: 16] @ 0x31
#	0x30	main.wait+0x1	/src/main.go:20
`
	mutexText = "--- mutex:\ncycles/second=1000\nsampling period=1\n10 1 @ 0x21\n#\t0x20\tsync.(*Mutex).Unlock+0x1\t/src/mutex.go:9\n"
)

func TestTextThatIsNotOneWholeProfileIsRefused(t *testing.T) {
	for _, text := range []string{goroutineText, heapText, mutexText} {
		mustParse(t, []byte(text))
		if _, err := Parse([]byte(text + text)); !errors.Is(err, errConcatenated) {
			t.Errorf("twice %.20q: error = %v", text, err)
		}
		if start, _, cut := strings.Cut(text, "\n\n"); cut {
			if _, err := Parse([]byte(start)); !errors.Is(err, errTruncated) {
				t.Errorf("half of %.20q: error = %v", text, err)
			}
		}
	}
}

func TestTextProfilesKeepTheirLabels(t *testing.T) {
	p := mustParse(t, []byte(goroutineText))
	if got, want := topOf(t, p, Query{Labels: []string{"zone=x"}}), (map[string]Cost{"": {0, 5}, "main.wait": {2, 2}}); !maps.Equal(got, want) {
		t.Errorf("with the label: %v, want %v", got, want)
	}
	if got, want := topOf(t, p, Query{By: ByLabel}), map[string]Cost{"": {0, 5}, `route=/a "b"`: {2, 2}, "zone=x": {2, 2}}; !maps.Equal(got, want) {
		t.Errorf("by label: %v, want %v", got, want)
	}
}

func TestRuntimeFramesStayHiddenThoughAnotherStackNamesThem(t *testing.T) {
	const text = "heap profile: 2: 16 [2: 16] @ heap/2\n" +
		"1: 8 [1: 8] @ 0x11 0x21\n#\t0x20\tmain.serve+0x1\tmain.go:9\n" +
		"1: 8 [1: 8] @ 0x11\n#\t0x10\truntime.newobject+0x1\tmalloc.go:9\n"
	if got := folded(t, mustView(t, mustParse(t, []byte(text)), nil, Query{})); got != "main.serve 8\nruntime.newobject 8\n" {
		t.Errorf("got %q", got)
	}
}
