package main

import "testing"

func TestReceiptAddsUpAnOrder(t *testing.T) {
	items, err := parseOrder("TEA-250,2,450\nMUG-1,1,1205\n")
	if err != nil {
		t.Fatal(err)
	}
	const want = "2 x TEA-250: 9.00\n1 x MUG-1: 12.05\ntotal: 21.05\n"
	if got := receipt(items); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOrderNeedsAQuantity(t *testing.T) {
	if _, err := parseOrder("TEA-250,450\n"); err == nil {
		t.Error("a line with no quantity was accepted")
	}
}
