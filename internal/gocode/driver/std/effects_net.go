//go:build ignore

// This file joins package net, in a binary that is built to watch tests.

package net

import (
	"internal/testlog"
	"syscall"
)

// whetConnect takes nil for a socket that will listen.
func whetConnect(remote sockaddr) {
	if testlog.WhetWatches && remote != nil {
		testlog.WhetEffect("connect", remote.String())
	}
}

// whetListen takes a socket that has been set up, or nil. One for datagrams can be
// sent to even if it is connected.
func whetListen(fd *netFD) {
	if !testlog.WhetWatches || fd == nil || fd.laddr == nil {
		return
	}
	if !fd.isConnected || fd.sotype == syscall.SOCK_DGRAM {
		testlog.WhetEffect("listen", fd.laddr.String())
	}
}

// whetSend takes where a datagram goes, unless its socket is connected.
func whetSend[A interface{ String() string }](fd *netFD, to A) {
	if testlog.WhetWatches && !fd.isConnected {
		testlog.WhetEffect("connect", to.String())
	}
}

// whetLookUp takes a host's name, for which the system's resolver may ask a server unseen.
func whetLookUp(host string) {
	if host != "localhost" {
		testlog.WhetEffect("connect", host)
	}
}
