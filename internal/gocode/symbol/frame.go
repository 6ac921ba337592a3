package symbol

import (
	"path"
	"strconv"
	"strings"
)

// A Frame is a call in a stack.
type Frame struct {
	Function string // a symbol
	File     string // as the binary names it
	Line     int
}

// Origin returns the frame's symbol, unless that is of a closure that took its name
// from a function of another package, into which it was inlined. Then it returns the
// function that the closure is written in, with a package that it guesses from the
// file: "strings.splitSeq" for "main.count.SplitSeq.splitSeq.func1" in strings/iter.go.
func (f Frame) Origin() string {
	name := Parse(f.Function)
	parts := strings.Split(name.Local, ".")
	const fewestParts = 3 // the caller, the function that was inlined, and its closure
	if len(parts) < fewestParts || !strings.HasPrefix(parts[len(parts)-1], "func") {
		return f.Function
	}
	folder := PackageName(path.Dir(f.File))
	if strings.HasPrefix(folder, PackageName(name.Package)) {
		return f.Function
	}
	return folder + "." + parts[len(parts)-2]
}

// ParseFrames returns the frames in some text, in order. A frame is a line with a
// call and an indented one with its place. The go statement that a goroutine was
// "created by" is not one.
func ParseFrames(text string) (frames []Frame) {
	previous := ""
	for line := range strings.Lines(text) {
		function, isCall := parseCall(previous)
		file, number, isPlace := parsePlace(line)
		if isCall && isPlace {
			frames = append(frames, Frame{function, file, number})
		}
		previous = line
	}
	return frames
}

// parseCall reads "bytes.(*Buffer).Write(0x1, {0x2, 0x3})".
func parseCall(line string) (function string, ok bool) {
	line = strings.TrimSpace(line)
	arguments := strings.LastIndexByte(line, '(')
	if arguments <= 0 || !strings.HasSuffix(line, ")") {
		return "", false
	}
	if line[:arguments] == "panic" { // as the runtime prints this one symbol
		return gopanic, true
	}
	return line[:arguments], true
}

const gopanic = "runtime.gopanic"

// parsePlace reads "\t/a/b.go:12 +0x1f". A path may hold spaces and colons.
func parsePlace(line string) (file string, number int, ok bool) {
	colon := strings.LastIndexByte(line, ':')
	isIndented := strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t")
	if colon < 0 || !isIndented {
		return "", 0, false
	}
	digits, _, _ := strings.Cut(strings.TrimSpace(line[colon+1:]), " ")
	number, err := strconv.Atoi(digits)
	file = strings.TrimSpace(line[:colon])
	return file, number, err == nil && number > 0 && file != ""
}
