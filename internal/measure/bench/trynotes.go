package bench

// This file says what a reader must know of a setting, beside its figures.

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"github.com/whet/whet/internal/base/unit"
)

// noteSetting adds the notes that are known once both sides are built.
func (t *trial) noteSetting() error {
	base, head := t.base.Tree.Workspace(), t.head.Tree.Workspace()
	if head.GoVersion() != base.GoVersion() {
		t.note(Benchmark{}, fmt.Sprintf("The base was built with %s, and the other side with %s", base.GoVersion(), head.GoVersion()))
	}
	if t.setting.Has("GOAMD64") {
		t.note(Benchmark{}, "From GOAMD64=v3 the compiler fuses multiplications with additions, which changes "+
			"floating-point results, and the program does not start on an older processor. Run the tests with it")
	}
	if t.allowsForLayout() {
		t.note(Benchmark{}, fmt.Sprintf("This setting recompiles the code, and where its loops then fall moves times by a few percent. "+
			"So a change in time counts from %s; --threshold time=2%%,cpu=2%% overrides that", unit.Percent(t.Gate.Threshold(unit.Time))))
	}
	return t.noteUnread()
}

func (t *trial) allowsForLayout() bool {
	return t.Gate.Threshold(unit.Time) > t.base.Gate.Threshold(unit.Time)
}

// noteMeasuring adds the notes that are known once every workload has been compared.
func (t *trial) noteMeasuring() {
	t.noteCollector()
	if t.allowsForLayout() {
		clear(t.head.unpadded) // the note on the threshold covers it
	}
	t.addNotes(t.head.Notes())
}

// noteUnread points out a variable that no binary has the name of. That is no error, as
// a program may put a name together, or pass it to another.
func (t *trial) noteUnread() error {
	unread := t.setting.SoughtNames()
	for _, binary := range t.head.binaries {
		if len(unread) == 0 {
			break
		}
		data, err := os.ReadFile(binary.Path)
		if err != nil {
			return err
		}
		unread = slices.DeleteFunc(unread, func(name string) bool { return bytes.Contains(data, []byte(name)) })
	}
	for _, name := range unread {
		t.note(Benchmark{}, fmt.Sprintf("The name %s is nowhere in the program, so probably nothing reads it; check its spelling", name))
	}
	return nil
}
