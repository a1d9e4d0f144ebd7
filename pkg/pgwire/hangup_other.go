//go:build !linux

package pgwire

import "golang.org/x/sys/unix"

const pollHangUp = unix.POLLHUP
