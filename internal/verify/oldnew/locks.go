package oldnew

// This file states a lock that all callers of a function now have in common.

import (
	"fmt"
	"slices"

	"github.com/whet/whet/internal/verify/oldnew/code"
)

// stateLocks names each new one once. Benchmarks mostly have one goroutine, and so never wait for it.
func (f *footprinting) stateLocks(changes []*changedFunc) {
	var stated []code.Key
	for _, c := range changes {
		if !c.opts.Costs || c.direct.skipReason != "" {
			continue
		}
		reach := c.direct.funcReach
		for _, d := range reach[newSide].Variables() {
			if d.IsLock() && c.pair.New.IsOwn(d.Path) && !reach[oldSide].Has(d.Key) && !slices.Contains(stated, d.Key) {
				stated = append(stated, d.Key)
				f.add(c, Footprint{Kind: Holds, Message: fmt.Sprintf("%s now takes the lock of the package variable %s, so concurrent callers may wait for each other", c.decl.Name, d.Name)})
			}
		}
	}
}
