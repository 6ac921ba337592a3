package main

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

func TestBatchCountsTheGoodPacketsAndReportsTheBad(t *testing.T) {
	good := onePulse(0, 0, 1)
	if points, err := decodeBatch([][]byte{good, good[:1], good}); points != 2 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %d, %v; want 2 points and the short packet's error", points, err)
	}
}

func TestFeedReportsOnceASecond(t *testing.T) {
	ticks := make(chan time.Time, 11)
	for range cap(ticks) {
		ticks <- time.Time{}
	}
	close(ticks)
	var out strings.Builder
	if err := feed(&out, ticks); err != nil {
		t.Fatal(err)
	}
	if got, want := out.String(), "500 packets, 186000 points a batch"; !strings.HasPrefix(got, want) || strings.Count(got, "\n") != 1 {
		t.Errorf("output = %q, want one line that starts with %q", got, want)
	}
}
