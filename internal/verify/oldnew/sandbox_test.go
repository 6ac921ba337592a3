package oldnew_test

import (
	"testing"
	"time"

	"github.com/whet/whet/internal/gocode/gotest"
	"github.com/whet/whet/internal/verify/oldnew"
)

func TestSandboxedCodeIsComparedByItsFilesAndARefusalIsNoPass(t *testing.T) {
	t.Setenv("GOWORK", "off")
	if !gotest.CanSandbox() {
		t.Skip("this system has no sandbox")
	}
	compareBesideAFile(t, "sandbox.txtar", oldnew.Options{Budget: time.Second / 2, Brief: true}, "")
}

func TestWhatNoInputReachedAndWhatIsNoFunctionIsReported(t *testing.T) {
	t.Setenv("GOWORK", "off")
	readFixture(t, "missed.txtar").compare(t, oldnew.Options{Budget: time.Second / 2})
}
