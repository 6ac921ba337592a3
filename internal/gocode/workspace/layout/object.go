package layout

import (
	"bytes"
	"encoding/binary"
	"iter"
	"strconv"
)

// An archive is in the common ar format, and a Go object within it is as
// cmd/internal/goobj describes. The magic changes whenever that format does.
const (
	archiveMagic                     = "!<arch>\n"
	memberHeader                     = 60
	memberSizeFrom, memberSizeTo     = 48, 58
	objectStart                      = "\n!\n" // ends the text that precedes an object
	objectMagic                      = "\x00go120ld"
	blockOffsets                     = 20 // after the magic, a fingerprint and flags
	firstSymbolBlock, pastSymbolDefs = 3, 7
	symbolLength, symbolSizeField    = 21, 13
)

// sizeFields yields the name of each symbol that an archive's Go objects define,
// and the offset in the archive of the four bytes that hold its size.
func sizeFields(archive []byte) iter.Seq2[[]byte, int] {
	return func(yield func([]byte, int) bool) {
		for start, object := range objects(archive) {
			word := func(at int) int { return int(binary.LittleEndian.Uint32(object[at:])) }
			from, to := word(blockOffsets+4*firstSymbolBlock), word(blockOffsets+4*pastSymbolDefs)
			for at := from; at >= 0 && at <= min(to, len(object))-symbolLength; at += symbolLength {
				length, name := word(at), word(at+4)
				if min(length, name) < 0 || name > len(object)-length || !yield(object[name:name+length], start+at+symbolSizeField) {
					return
				}
			}
		}
	}
}

// objects yields an archive's Go objects and their offsets.
func objects(archive []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		if !bytes.HasPrefix(archive, []byte(archiveMagic)) {
			return
		}
		for at := len(archiveMagic); at+memberHeader <= len(archive); at += at % 2 {
			size, err := strconv.Atoi(string(bytes.TrimSpace(archive[at+memberSizeFrom : at+memberSizeTo])))
			if at += memberHeader; err != nil || size < 0 || size > len(archive)-at {
				return
			}
			text, object, _ := bytes.Cut(archive[at:at+size], []byte(objectStart))
			isObject := bytes.HasPrefix(text, []byte("go object ")) && bytes.HasPrefix(object, []byte(objectMagic)) && len(object) >= blockOffsets+4*(pastSymbolDefs+1)
			if isObject && !yield(at+size-len(object), object) {
				return
			}
			at += size
		}
	}
}
