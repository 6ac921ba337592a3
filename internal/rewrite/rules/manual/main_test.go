package main

import (
	"os"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

func TestThePageIsFresh(t *testing.T) {
	const path = "../../../../docs/rules.md"
	want, err := refreshed(path)
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Errorf("run `go generate ./internal/rewrite/rules`:\n%s", udiff.Unified(path, "generated", string(got), want))
	}
}
