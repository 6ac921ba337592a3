package fixture

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"testing/iotest"
)

func Records(data []byte, sizes []int) (log []string) {
	r := bufio.NewReaderSize(iotest.DataErrReader(bytes.NewReader(data)), 16)
	for _, size := range append(sizes, 3, 3, 0, 7, 0) {
		buf := make([]byte, max(size, 0))
		n, err := io.ReadFull(r, buf) // want "shortcut for buffered bytes"
		log = append(log, fmt.Sprint(buf, n, err, r.Buffered(), size == 3 && r.UnreadByte() == nil))
	}
	return log
}

func NoReader(buf []byte) (int, error) {
	var r *bufio.Reader
	return io.ReadFull(r, buf) // want "shortcut"
}
