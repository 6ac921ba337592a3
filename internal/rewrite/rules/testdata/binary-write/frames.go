package fixture

import (
	"encoding/binary"
	"path"
	"runtime"
)

// callerName names a function up the stack, without its package.
func callerName(skip int) string {
	pc, _, _, _ := runtime.Caller(skip + 1)
	return path.Ext(runtime.FuncForPC(pc).Name())
}

type tracer struct{ caller string }

func (t *tracer) Write(p []byte) (int, error) {
	t.caller = callerName(2)
	return len(p), nil
}

func Traced(n uint16) string {
	var t tracer
	_ = binary.Write(&t, binary.BigEndian, n) // want "typed code"
	return t.caller
}
