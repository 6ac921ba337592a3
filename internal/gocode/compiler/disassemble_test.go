package compiler

import (
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

//go:noinline
func whereAmI() (pc uintptr, file string, line int) {
	pc, file, line, _ = runtime.Caller(0)
	return pc, file, line
}

// The test binary has no symbol table, as go test strips it.
func TestDisassemblyHasTheRuntimesLines(t *testing.T) {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	b, err := OpenBinary(path)
	if err != nil || !IsExecutable(path) {
		t.Fatalf("IsExecutable is %v; OpenBinary: %v", IsExecutable(path), err)
	}
	pc, file, line := whereAmI()
	name := runtime.FuncForPC(pc).Name()
	start := b.table.LookupFunc(name).Entry
	call := start + uint64(pc-reflect.ValueOf(whereAmI).Pointer())
	fn, ok := b.FunctionAt(call)
	if !ok || fn.Name != name {
		t.Fatalf("%#x is in %q, want %s", call, fn.Name, name)
	}
	code := b.Disassemble(fn)
	i := slices.IndexFunc(code, func(in Instruction) bool { return in.Address <= call && call < in.Address+uint64(in.Size) })
	if in := code[i]; !strings.HasPrefix(in.Text, "CALL runtime.") || in.File != file || in.Line != line {
		t.Errorf("got %+v, want a call of the runtime at %s:%d", in, file, line)
	}
	if last := code[len(code)-1]; !strings.HasPrefix(last.Text, "JMP") {
		t.Errorf("the last instruction is %q, want the jump back from growing the stack", last.Text)
	}
}

func TestOnlyAMovableBinaryHasItsAddressesTranslated(t *testing.T) {
	b := Binary{segments: []segment{{offset: 0x1000, address: 0x401000, size: 0x9000}}}
	if got := b.Linked(0x55550123, 0x55550000, 0x2000); got != 0x402123 {
		t.Errorf("position-independent: got %#x", got)
	}
	if got := b.Linked(0x2123, 0, 0); got != 0x2123 {
		t.Errorf("with no mapping: got %#x", got)
	}
	if b.fixed = true; b.Linked(0x402123, 0x400000, 0) != 0x402123 {
		t.Error("the address of a fixed binary moved")
	}
}
