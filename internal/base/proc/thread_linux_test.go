package proc

import (
	"io"
	"testing"
)

func TestThreadsThatEndTakeNoChildWithThem(t *testing.T) {
	cmd := Command(t.Context(), "cat")
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	// The main thread never ends, so the child is started from another.
	started := make(chan error)
	OnLastThread(func() {
		go func() { started <- cmd.Start() }()
	})
	if err := <-started; err != nil {
		t.Fatal(err)
	}
	for range 200 {
		done := make(chan struct{})
		OnLastThread(func() { close(done) })
		<-done
	}
	_, _ = io.WriteString(input, "still there\n")
	_ = input.Close()
	if err := cmd.Wait(); err != nil {
		t.Errorf("the child ended with %v", err)
	}
}
