package fixture

import (
	"encoding/binary"
	"io"
	"path"
	"runtime"
)

// callerName names a function up the stack, without its package.
func callerName(skip int) string {
	pc, _, _, _ := runtime.Caller(skip + 1)
	return path.Ext(runtime.FuncForPC(pc).Name())
}

type tracer struct{ caller string }

func (t *tracer) Read(p []byte) (int, error) {
	t.caller = callerName(4)
	return len(p), nil
}

func Traced() string {
	var n uint16
	t := new(tracer)
	_ = binary.Read(io.Reader(t), binary.BigEndian, &n) // want "without binary.Read"
	return t.caller
}
