package compiler

import (
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/hex"
	"errors"
	"io"
)

// An executable is what the formats of Linux, macOS and Windows have in common.
type executable struct {
	arch     string
	buildID  string
	fixed    bool // it is loaded at the addresses that it was linked for
	segments []segment
	sections map[sectionRole]section
	symbols  []tableEntry // none if it is stripped
}

// A segment is loaded from an offset to an address.
type segment struct{ offset, address, size uint64 }

type section struct {
	address uint64
	data    func() ([]byte, error)
}

type sectionRole int

const (
	noRole sectionRole = iota
	textSection
	lineSection   // holds the runtime's table of functions and lines
	moduleSection // the runtime's moduledata, from Go 1.26
)

func roleOf(sectionName string) sectionRole {
	switch sectionName {
	case ".text", "__text":
		return textSection
	case ".gopclntab", ".data.rel.ro.gopclntab", "__gopclntab", ".rdata":
		return lineSection
	case ".go.module", "__go_module":
		return moduleSection
	}
	return noRole
}

// A tableEntry is a symbol in an executable's table.
type tableEntry struct {
	name          string
	address, size uint64
}

func readExecutable(r io.ReaderAt) (*executable, error) {
	if f, err := elf.NewFile(r); err == nil {
		return readELF(f), nil
	}
	if f, err := macho.NewFile(r); err == nil {
		return readMachO(f), nil
	}
	if f, err := pe.NewFile(r); err == nil && f.OptionalHeader != nil {
		return readPE(f), nil
	}
	return nil, errors.New("not an executable")
}

func readELF(f *elf.File) *executable {
	e := &executable{fixed: f.Type == elf.ET_EXEC, sections: map[sectionRole]section{}}
	e.arch = map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_386: "386", elf.EM_AARCH64: "arm64"}[f.Machine]
	for _, p := range f.Progs {
		if p.Type == elf.PT_LOAD && p.Flags&elf.PF_X != 0 {
			e.segments = append(e.segments, segment{p.Off, p.Vaddr, p.Filesz})
		}
	}
	for _, s := range f.Sections {
		e.sections[roleOf(s.Name)] = section{s.Addr, s.Data}
	}
	if s := f.Section(".note.gnu.build-id"); s != nil {
		const header = 16 // two sizes, a type and "GNU\x00"
		if note, err := s.Data(); err == nil && len(note) > header {
			e.buildID = hex.EncodeToString(note[header:])
		}
	}
	symbols, _ := f.Symbols() // a stripped binary has none
	for _, s := range symbols {
		e.symbols = append(e.symbols, tableEntry{s.Name, s.Value, s.Size})
	}
	return e
}

func readMachO(f *macho.File) *executable {
	e := &executable{sections: map[sectionRole]section{}}
	e.arch = map[macho.Cpu]string{macho.CpuAmd64: "amd64", macho.CpuArm64: "arm64"}[f.Cpu]
	if s := f.Segment("__TEXT"); s != nil {
		e.segments = []segment{{s.Offset, s.Addr, s.Filesz}}
	}
	for _, s := range f.Sections {
		e.sections[roleOf(s.Name)] = section{s.Addr, s.Data}
	}
	if f.Symtab != nil {
		for _, s := range f.Symtab.Syms {
			e.symbols = append(e.symbols, tableEntry{name: s.Name, address: s.Value})
		}
	}
	return e
}

// readPE makes one segment of the image, as a profile has one mapping for it.
func readPE(f *pe.File) *executable {
	e := &executable{sections: map[sectionRole]section{}}
	e.arch = map[uint16]string{
		pe.IMAGE_FILE_MACHINE_AMD64: "amd64", pe.IMAGE_FILE_MACHINE_I386: "386", pe.IMAGE_FILE_MACHINE_ARM64: "arm64",
	}[f.Machine]
	var image segment
	switch h := f.OptionalHeader.(type) {
	case *pe.OptionalHeader64:
		image = segment{0, h.ImageBase, uint64(h.SizeOfImage)}
	case *pe.OptionalHeader32:
		image = segment{0, uint64(h.ImageBase), uint64(h.SizeOfImage)}
	}
	e.segments = []segment{image}
	start := func(s *pe.Section) uint64 { return image.address + uint64(s.VirtualAddress) }
	for _, s := range f.Sections {
		e.sections[roleOf(s.Name)] = section{start(s), s.Data}
	}
	for _, s := range f.Symbols {
		if n := int(s.SectionNumber); 0 < n && n <= len(f.Sections) {
			e.symbols = append(e.symbols, tableEntry{name: s.Name, address: start(f.Sections[n-1]) + uint64(s.Value)})
		}
	}
	return e
}

// read returns nil for a section that is missing or cut short.
func (e *executable) read(role sectionRole) []byte {
	if s, ok := e.sections[role]; ok {
		if data, err := s.data(); err == nil {
			return data
		}
	}
	return nil
}
