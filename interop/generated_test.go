package interop

// generated has lines in two files, as a parser generator's output does. A profile
// names its file after whichever line the runtime meets first.
//
//go:noinline
func generated(size int, inGrammar bool) {
	if inGrammar {
		/*line grammar.y:10*/ sink = make([]byte, size)
		return
	}
	/*line skeleton.txt:20*/ sink = make([]byte, size)
}
