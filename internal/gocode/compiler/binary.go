package compiler

import (
	"bytes"
	"cmp"
	"debug/gosym"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"sort"
)

// A Binary is the code of a Go executable, stripped or not, from any system. It is
// in memory, and safe for concurrent use.
type Binary struct {
	Path string
	// BuildID is as a profile from Linux has it, or "".
	BuildID string

	arch      string
	fixed     bool
	segments  []segment
	text      []byte
	textStart uint64
	table     *gosym.Table
	symbols   []tableEntry // by address
}

// IsExecutable reports whether path is a regular file that starts as a program does.
func IsExecutable(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, 4)
	_, err = f.Read(start)
	magics := []string{"\x7fELF", "\xcf\xfa\xed\xfe", "MZ\x90\x00", "MZx\x00"} // ELF, Mach-O, and two of PE
	return err == nil && slices.Contains(magics, string(start))
}

// OpenBinary reads an executable that was built for amd64, 386 or arm64.
func OpenBinary(path string) (*Binary, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	e, err := readExecutable(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if e.arch == "" {
		return nil, fmt.Errorf("%s: whet disassembles only amd64, 386 and arm64; try `go tool objdump`", path)
	}
	b := &Binary{
		Path: path, BuildID: e.buildID, arch: e.arch, fixed: e.fixed, segments: e.segments,
		text: e.read(textSection), textStart: e.sections[textSection].address, symbols: e.symbols,
	}
	slices.SortFunc(b.symbols, func(x, y tableEntry) int {
		return cmp.Or(cmp.Compare(x.address, y.address), cmp.Compare(x.size, y.size))
	})
	if b.table, err = b.readTable(e); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return b, nil
}

func (b *Binary) readTable(e *executable) (*gosym.Table, error) {
	data := b.findTable(e.read(lineSection))
	if data == nil {
		return nil, errors.New("not a whole Go program, or one from before Go 1.18")
	}
	// C code may come before the first Go function, whose address is in one of
	// these places, by the version of Go and how it was linked.
	const inHeader, inModule = 2, 22 // words
	starts := []uint64{0, b.word(data[8:], inHeader), b.word(e.read(moduleSection), inModule), b.textStart}
	if i := slices.IndexFunc(b.symbols, func(s tableEntry) bool { return s.name == "runtime.text" }); i >= 0 {
		starts[0] = b.symbols[i].address
	}
	start := starts[max(slices.IndexFunc(starts, b.inText), 0)]
	return gosym.NewTable(nil, gosym.NewLineTable(data, start))
}

// findTable looks for the table's header, as Windows has no section for it alone.
func (b *Binary) findTable(section []byte) []byte {
	const (
		firstOffset   = 3   // the word, after 8 bytes of magic and sizes, that says where the header ends
		longestHeader = 128 // bytes, which leaves room for more words than Go has now
	)
	for {
		i := bytes.Index(section, []byte("\xff\xff\xff\x00\x00"))
		if i < 0 {
			return nil
		}
		table := section[max(i-1, 0):]
		hasMagic := table[0]&^1 == 0xf0 // 0xf0 from Go 1.18, and 0xf1 from 1.20
		if len(table) > longestHeader && hasMagic && int(table[7]) == b.wordSize() {
			if offset := b.word(table[8:], firstOffset); 0 < offset && offset <= longestHeader {
				return table
			}
		}
		section = section[i+1:]
	}
}

func (b *Binary) wordSize() int {
	if b.arch == "386" {
		return 4
	}
	return 8
}

// word returns 0 past the end of the data.
func (b *Binary) word(data []byte, index int) uint64 {
	var word [8]byte
	copy(word[:b.wordSize()], data[min(index*b.wordSize(), len(data)):])
	return binary.LittleEndian.Uint64(word[:])
}

func (b *Binary) inText(address uint64) bool {
	return address >= b.textStart && address-b.textStart < uint64(len(b.text))
}

// Linked returns the address in the binary of one in a process, which had loaded
// the binary from an offset to a start. A start of 0 means that it is not known.
func (b *Binary) Linked(address, start, offset uint64) uint64 {
	offset += address - start
	for _, s := range b.segments {
		if !b.fixed && start != 0 && offset >= s.offset && offset-s.offset < s.size {
			return s.address + offset - s.offset
		}
	}
	return address
}

// A Function is the code from Start to End, with any padding after it.
type Function struct {
	Name       string
	Start, End uint64
}

// FunctionAt returns the function that holds an address.
func (b *Binary) FunctionAt(address uint64) (Function, bool) {
	fn := b.table.PCToFunc(address)
	if fn == nil || !b.inText(fn.Entry) || !b.inText(fn.End-1) {
		return Function{}, false
	}
	return Function{fn.Name, fn.Entry, fn.End}, true
}

// LineAt returns the source of an instruction, in the innermost inlined function.
func (b *Binary) LineAt(address uint64) (file string, line int) {
	file, line, _ = b.table.PCToLine(address)
	return file, max(line, 0)
}

// symbolAt names what an operand points to, as the disassemblers ask.
func (b *Binary) symbolAt(address uint64) (name string, start uint64) {
	if fn, ok := b.FunctionAt(address); ok {
		return fn.Name, fn.Start
	}
	if i := sort.Search(len(b.symbols), func(i int) bool { return b.symbols[i].address > address }); i > 0 {
		if s := b.symbols[i-1]; s.address != 0 && address-s.address < max(s.size, 1) {
			return s.name, s.address
		}
	}
	return "", 0
}
