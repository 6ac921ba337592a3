//go:build !unix

package load

import (
	"net"
	"time"
)

// shortestKeepAlive is under the time for which common servers keep an idle connection.
const shortestKeepAlive = time.Second

// isStale guesses whether the server has closed an idle socket, which can't be
// asked here without waiting.
func isStale(_ net.Conn, idle time.Duration) bool { return idle > shortestKeepAlive }
