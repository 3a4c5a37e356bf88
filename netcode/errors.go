package netcode

import (
	"errors"
	"fmt"
)

// Errors for which a server refuses a client. [Peer.Err] and [Client.Err] both report them.
var (
	ErrProtocol = errors.New("the protocol versions differ")
	ErrTickRate = errors.New("the tick rates differ")
	ErrLevel    = errors.New("the levels differ")
)

// Errors after which a connection carries on.
var (
	// ErrMalformed is the error for a packet that has been damaged, or is not of this protocol.
	ErrMalformed = errors.New("malformed packet")
	// ErrFlood is the error for a client's packets beyond the 64th between two
	// steps. An honest client's can bunch so, and it sends their content again.
	ErrFlood = fmt.Errorf("more than %d packets came in one tick", maxArrivals)
	// ErrBacklog is the error when 32 KiB of a client's messages and commands are still on their way.
	ErrBacklog = fmt.Errorf("the server has yet to take the last %d bytes", commandWindow)
)

var (
	errClosed  = errors.New("the peer is closed")
	errNoWorld = errors.New("the world is nil, or not from salvo.New")
)
