//go:build never

package fixture

import "bufio"

type sink = bufio.Writer
