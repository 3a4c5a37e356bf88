package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/quic"
	"github.com/salvo-sim/salvo/spatial"
)

// A guest is one player, as the server has it.
type guest struct {
	conn *quic.Conn
	peer *netcode.Peer
	body spatial.Handle
}

// serve runs the world until ctx is done.
func serve(ctx context.Context, listener *quic.Listener) error {
	world, err := loadLevel()
	if err != nil {
		return err
	}
	defer world.Close()
	server, err := netcode.NewServer(world, netcode.ServerConfig{})
	if err != nil {
		return err
	}
	if _, err := addBody(world, salvo.V(15, 0)); err != nil { // the target
		return err
	}

	var guests []guest
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case conn := <-listener.Admitted():
			if g, err := welcome(world, server, conn); err != nil {
				conn.CloseWithError(err)
			} else {
				guests = append(guests, g)
			}
		case <-ticker.C:
			for _, g := range guests {
				g.conn.Receive(func(packet []byte) { _ = g.peer.Receive(packet) }) // a bad one is counted
			}
			server.Step() // a game would deal the damage of these events
			guests = slices.DeleteFunc(guests, func(g guest) bool {
				g.peer.Flush(g.conn.Send)
				err := errors.Join(g.peer.Err(), g.conn.Err())
				if err != nil {
					g.leave(world, err)
				}
				return err != nil
			})
		case <-ctx.Done():
			for _, g := range guests {
				g.leave(world, errors.New("the server has stopped"))
			}
			return nil
		}
	}
}

func addBody(world *salvo.World, at salvo.Vec) (spatial.Handle, error) {
	return world.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.4), Position: at, Body: true, Material: "flesh"})
}

func welcome(world *salvo.World, server *netcode.Server, conn *quic.Conn) (g guest, err error) {
	g.conn = conn
	if g.peer, err = server.Accept(); err != nil {
		return g, err
	}
	g.body, err = addBody(world, salvo.Vec{})
	g.peer.SetBody(g.body)
	if err = errors.Join(err, g.peer.Arm("pistol")); err != nil {
		g.leave(world, err)
	}
	return g, err
}

func (g guest) leave(world *salvo.World, why error) {
	g.peer.Close()
	g.conn.CloseWithError(why)
	_ = world.Space().Remove(g.body) // if it got one
}
