package fixture

import (
	"bytes"
	"unsafe"
)

func Trimmed(doc string) string {
	return string(bytes.TrimSpace([]byte(doc))) // want "convert nothing"
}

func IsBlank(doc string) bool {
	return string(bytes.TrimSpace([]byte(doc))) == "" // want "convert nothing"
}

func BufferUsedAgain(request []byte) bool {
	view := unsafe.String(unsafe.SliceData(request), len(request))
	saved := []byte(view)
	copy(request, "abc")
	return bytes.HasPrefix(saved, []byte("a")) // want "may change before they are read"
}
