package fixture

import (
	"io"
	"strings"
)

func writeList(w io.Writer, words []string) {
	w.Write([]byte{'['}) // want "of 3 writes once; assumes that w.Write does not change the bytes"
	for _, word := range words {
		io.WriteString(w, word)
		w.Write([]byte("and so"))
	}
	w.Write([]byte("and so"))
}

func List(words []string) string {
	var out strings.Builder
	writeList(&out, words)
	return out.String()
}
