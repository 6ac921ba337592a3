package fixture

func Second(s string) rune { return []rune(s)[1] }

func Counted(s string) rune {
	runes := []rune(s)
	if len(runes) == 1 {
		return runes[0]
	}
	return -1
}

func Changed(s string) rune {
	runes := []rune(s)
	runes[0]++
	return runes[0]
}

func CallComesFirst(s string, calls *int) rune {
	note := func() rune { *calls++; return 0 }
	return []rune(s)[0] + note() // want "order"
}

func OtherPanicComesFirst(s string, offsets []rune) rune {
	return offsets[3] + []rune(s)[0] // want "order"
}

func BeforeASlicing(s, t string) (rune, string) {
	return []rune(s)[0], t[3:] // want "order"
}
