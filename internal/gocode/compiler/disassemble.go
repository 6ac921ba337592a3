package compiler

import (
	"fmt"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"
)

// An Instruction is in the syntax of Go's assembler.
type Instruction struct {
	Address uint64
	Size    int
	Text    string
	File    string // of the innermost inlined function
	Line    int
}

// Disassemble returns the instructions of one of the binary's functions.
func (b *Binary) Disassemble(fn Function) (instructions []Instruction) {
	for address := fn.Start; address < fn.End; {
		in := Instruction{Address: address}
		in.File, in.Line = b.LineAt(address)
		if in.Line == 0 && address > fn.Start {
			break // padding has no line
		}
		in.Text, in.Size = b.decode(b.text[address-b.textStart:fn.End-b.textStart], address)
		instructions = append(instructions, in)
		address += uint64(in.Size)
	}
	for n := len(instructions); n > 1 && instructions[n-1].Text == "? 00000000"; n-- {
		instructions = instructions[:n-1] // padding on arm64, which keeps the last line
	}
	return instructions
}

func (b *Binary) decode(code []byte, address uint64) (text string, size int) {
	if b.arch == "arm64" {
		if in, err := arm64asm.Decode(code); err == nil {
			return strings.TrimSpace(arm64asm.GoSyntax(in, address, b.symbolAt, nil)), 4
		}
		return fmt.Sprintf("? %x", code[:min(len(code), 4)]), 4
	}
	if in, err := x86asm.Decode(code, 8*b.wordSize()); err == nil && in.Op != 0 && in.Len > 0 {
		return x86asm.GoSyntax(in, address, b.symbolAt), in.Len
	}
	return fmt.Sprintf("? %x", code[:1]), 1
}
