package racelog

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/whet/whet/internal/gocode/symbol"
)

const report = `==================
WARNING: DATA RACE
Write at 0x00c000012345 by goroutine 8:
  runtime.mapassign_faststr()
      /usr/lib/go/src/internal/runtime/maps/runtime_faststr.go:263 +0x0
  example.com/m.(*Cache[go.shape.int]).Put()
      C:/My Code (old)/m.go:12 +0x44

Previous atomic read at 0x00c000012345 by main goroutine:
  [failed to restore the stack]

Goroutine 8 (running) created at:
  example.com/m.TestPut()
      /m/m_test.go:7 +0x1d
==================
`

func TestParseReadsBothAccesses(t *testing.T) {
	want := Race{{
		Write: true,
		Stack: []symbol.Frame{
			{Function: "runtime.mapassign_faststr", File: "/usr/lib/go/src/internal/runtime/maps/runtime_faststr.go", Line: 263},
			{Function: "example.com/m.(*Cache[go.shape.int]).Put", File: "C:/My Code (old)/m.go", Line: 12},
		},
		Started: []symbol.Frame{{Function: "example.com/m.TestPut", File: "/m/m_test.go", Line: 7}},
	}, {Atomic: true}}
	cutOff, _, _ := strings.Cut(report, "Previous")
	log := "noise\n" + report + strings.ReplaceAll(report, "\n", "\r\n") + cutOff
	if got := Parse(log); !reflect.DeepEqual(got, []Race{want, want}) {
		t.Errorf("got  %+v\nwant %+v twice", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(report)
	f.Add(report[:len(report)/2])
	f.Add("WARNING: DATA RACE\nRead at 0x0 by goroutine 1:\n()\n :1\n\nWrite at 0x0 by goroutine 1:\nf()\n\t:0")
	f.Fuzz(func(t *testing.T, log string) {
		races := Parse(log)
		if len(races) > strings.Count(log, "DATA RACE") {
			t.Errorf("%d races in %q", len(races), log)
		}
		for _, race := range races {
			for _, frame := range append(race[0].Stack, race[1].Stack...) {
				if frame.Line < 1 || frame.Function == "" || !strings.Contains(log, frame.File) {
					t.Errorf("frame %+v is not in %q", frame, log)
				}
			}
		}
		// Whatever comes first, a whole report after it is still read.
		if after := Parse(log + "\n" + report); len(after) == 0 || fmt.Sprint(after[len(after)-1]) != fmt.Sprint(Parse(report)[0]) {
			t.Errorf("%q hides the report after it", log)
		}
	})
}
