package rules

// This file declares package-level values that are made on first use.

import (
	"fmt"

	"github.com/whet/whet/internal/gocode/facts"
)

// A lazy accessor has no initial value, so it works however early it is called.
const lazyTemplate = `var %[1]sState struct {
	once $sync.Once
	%[3]s %[4]s
}

// %[1]s %[2]s on first use, which may come while the package is being initialised.
func %[1]s() %[4]s {
	%[1]sState.once.Do(func() { %[1]sState.%[3]s = %[5]s })
	return %[1]sState.%[3]s
}`

// lazyAccessor returns the declarations of a function that makes value once and
// keeps it in field. Its comment says what it does with verb.
func (c *change) lazyAccessor(name, verb, field, typ, value string) string {
	return fmt.Sprintf(c.expand(lazyTemplate), name, verb, field, typ, value)
}

func freeForAccessor(fn *facts.Func, name string) bool {
	return fn.FreeInPackage(name) && fn.FreeInPackage(name+"State")
}
