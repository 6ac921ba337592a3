package prof

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnUploadLosesTheFramesThatPprofDrops(t *testing.T) {
	rules := [][2]string{{`main\.f`, ""}, {`main\..*`, `main\.f`}, {`main\..*`, ""}, {"", `main\.f`}}
	forSeeds(t, func(t *testing.T, seed int) {
		in := rapid.Custom(drawProfile).Example(seed)
		in.DropFrames, in.KeepFrames = rules[seed%len(rules)][0], rules[seed%len(rules)][1]
		for _, s := range in.Sample {
			s.Value[0] = 1 // One of all zeros need not be kept.
		}
		data := encode(t, in, true)
		uploaded, err := new(UploadParser).Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := dump(uploaded), dump(mustParse(t, data)); got != want {
			t.Fatalf("as an upload:\n%s\nas a file:\n%s", got, want)
		}
	})
}

func TestAnUploadsFramePatternIsChecked(t *testing.T) {
	for _, pattern := range []string{"(", strings.Repeat("x", maxFramePattern+1)} {
		in := smallProfile()
		in.DropFrames = pattern
		if _, err := new(UploadParser).Parse(encode(t, in, true)); err == nil || !strings.Contains(err.Error(), "drop_frames") {
			t.Errorf("%.10s: %v", pattern, err)
		}
	}
}
