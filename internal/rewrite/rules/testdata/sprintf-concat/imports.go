package fixture

import (
	_ "embed"
	"fmt"
	. "math"
	"math/rand/v2"
)

// OtherImports has imports whose names are not the ends of their paths.
func OtherImports(seed uint64) string {
	return fmt.Sprintf("%d/%d", rand.NewPCG(seed, 0).Uint64(), MaxInt8) // want "without fmt"
}
