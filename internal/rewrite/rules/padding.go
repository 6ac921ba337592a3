package rules

// This file pads a piece to the width that its verb gives.

import (
	"go/ast"
	"slices"
	"strconv"
)

// The helpers are small enough to be inlined, so that a short result stays on the stack.
const (
	padLeft = `// $name puts spaces before s until it has width characters, as %9s does.
func $name(s string, width int) string {
	const spaces = "` + padSpaces + `"
	for range s {
		width--
	}
	if width <= 0 {
		return s
	}
	return spaces[:width] + s
}`
	padRight = `// $name puts spaces after s until it has width characters, as %-9s does.
func $name(s string, width int) string {
	const spaces = "` + padSpaces + `"
	for range s {
		width--
	}
	if width <= 0 {
		return s
	}
	return s + spaces[:width]
}`
	padZeros = `// $name puts zeros before the digits of an integer until it is width long, as %09d does.
func $name(number string, width int) string {
	const zeros = "` + padDigits + `"
	if len(number) >= width {
		return number
	}
	if number[0] == '-' {
		return "-" + zeros[:width-len(number)] + number[1:]
	}
	return zeros[:width-len(number)] + number
}`

	// These bound the width. The zeros are enough for 32 bits in binary.
	padSpaces = "                                                  "
	padDigits = "00000000000000000000000000000000"
)

// A padding is the flag and the width of a verb, as the format spells them.
type padding struct {
	flag  string // "", "-" or "0"
	width string // "" for no padding
	inner form   // of the piece that is padded
}

func (pad padding) String() string { return pad.flag + pad.width }

// around pads the piece of an operand, and reports whether a helper does that as fmt does.
func (pad padding) around(p piece, operand ast.Expr) (piece, bool) {
	if pad.width == "" {
		return p, true
	}
	if p.operand == nil { // a literal
		p = piece{operand: operand, form: formString, as: "string"}
	}
	forms, room := []form{formString, formMethod, formRune, formInt, formUint, formFloat, formBool}, padSpaces
	if pad.flag == "0" {
		forms, room = []form{formInt, formUint}, padDigits
	}
	width, _ := strconv.Atoi(pad.width)
	ok := slices.Contains(forms, p.form) && !p.inHex && width <= len(room)
	pad.inner = p.form
	p.form, p.pad = formPadded, pad
	return p, ok
}

func (p piece) unpadded() piece {
	p.form, p.pad = p.pad.inner, padding{}
	return p
}

// padded returns code for the text of a piece of formPadded.
func (c *change) padded(p piece) string {
	var helper string
	switch p.pad.flag {
	case "-":
		helper = c.helper(padRight, "padRight", "spacesAfter")
	case "0":
		helper = c.helper(padZeros, "padZeros", "zerosBefore")
	default:
		helper = c.helper(padLeft, "padLeft", "spacesBefore")
	}
	return helper + "(" + c.asString(p.unpadded()) + ", " + p.pad.width + ")"
}
