package fixture

import (
	"bytes"
	"fmt"
	"strings"
)

func First(s string) (string, int) {
	head := strings.Split(s, "/")[0]                // want "cut s at"
	return head, len(strings.SplitN(s, "--", 2)[0]) // want "cut s at"
}

func Pair(s string) (key, value string) {
	parts := strings.SplitN(s, "/", 2) // want "cut s at"
	if len(parts) != 2 {
		return parts[0], "none"
	}
	return parts[0], parts[1]
}

func Number(s string) string {
	parts := strings.Split(s, "/") // want "cut s at"
	if len(parts) == 1 {
		return "whole"
	} else if 2 == len(parts) {
		return parts[0] + "." + parts[1]
	}
	return fmt.Sprint(len(parts) > 2, !(len(parts) != 2 && s != ""))
}

func InHeader(s string) string {
	if parts := strings.SplitN(s, "a", 2); len(parts) > 1 && parts[1] != "" { // want "cut s at"
		return parts[1]
	}
	return s
}

func Unchecked(s string) string {
	parts := strings.SplitN(s, "/", 2) // want "on the stack"
	return parts[1]
}

func SecondOfMany(s string) string {
	parts := strings.Split(s, "/") // want "on the stack"
	if len(parts) < 2 {
		return ""
	}
	return parts[1]
}

func Third(s string) string {
	return strings.Split(s, "a")[2] // want "on the stack"
}

func AnySeparator(s, sep string) (string, bool) {
	parts := strings.Split(s, sep) // want "on the stack"
	return parts[0], len(parts) == 3
}

func Last(s, sep string, n int) (string, int) {
	parts := strings.Split(strings.Repeat(s, max(n, 1)), sep) // want "on the stack"
	return parts[len(parts)-1], len(parts)
}

func Bytes(b []byte) ([]byte, int) {
	parts := bytes.SplitN(b, []byte("/"), 3) // want "on the stack"
	return append(parts[0], '!'), len(parts)
}
