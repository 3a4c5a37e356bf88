package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/quic"
)

// play joins a server, fires one shot, and reports what became of it.
func play(ctx context.Context, address, pin string, out io.Writer) error {
	world, err := loadLevel()
	if err != nil {
		return err
	}
	client, err := netcode.NewClient(world, netcode.ClientConfig{})
	if err != nil {
		return err
	}
	conn, err := quic.Dial(ctx, address, quic.DialConfig{TLS: quic.Pinned(pin)})
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := client.Aim(salvo.Aim{Dir: salvo.V(1, 0)}); err != nil {
		return err
	}

	client.SetTrigger(true) // a pistol fires once, as soon as the server has given it
	last := time.Now()
	for now := range time.Tick(tick) {
		conn.Receive(func(packet []byte) { _ = client.Receive(packet) }) // a bad one is counted
		for _, e := range client.Advance(now.Sub(last)) {
			switch e.Type {
			case netcode.Muzzle:
				fmt.Fprintf(out, "%v %s fired\n", e.Role, e.Kind)
			case netcode.Hit:
				fmt.Fprintf(out, "%v %s hit %s at x = %.1f\n", e.Role, e.Kind, e.Material, e.Position.X)
			case netcode.Refused:
				return fmt.Errorf("the shot was refused: %v", e.Refusal)
			}
			if e.Role == netcode.Own && e.End != 0 {
				return nil
			}
		}
		// A game would draw client.Rounds() here.
		client.Flush(conn.Send)
		if last, err = now, errors.Join(client.Err(), conn.Err(), context.Cause(ctx)); err != nil {
			break
		}
	}
	return err
}
