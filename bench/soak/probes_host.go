package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/ecs/bridge"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/spatial"
)

// hostProbes push what a game puts round its world: a server, a bridge and a catalog.
func hostProbes() []probe {
	return []probe{
		{"replicated", "65536 replicated bodies", replicateTooMany},
		{"bodies-seen", "sees 2048 bodies", showTooMany},
		{"bridge-parts", "1048576 parts", func(w *salvo.World) error {
			entities := arche.NewWorld()
			link, err := bridge.New(&entities, w)
			if err != nil {
				return err
			}
			parts := slices.Repeat([]spatial.Collider{{Shape: post(0)}}, 4)
			return repeat(1<<20/len(parts), func(int) error {
				_, err := link.NewHitbox(parts...)
				return err
			})
		}},
		{"extra-columns", "1024 extra columns", func(*salvo.World) error {
			return repeat(1, func(extra int) error { return readWideTable(1024 + extra) })
		}},
	}
}

// replicateTooMany has a client watch a corner of a moving horde.
func replicateTooMany(w *salvo.World) error {
	h, err := newHorde(w)
	if err != nil {
		return err
	}
	refusal := repeat(1<<16, func(i int) error { return h.enlist(salvo.V(float32(i%256), float32(i/256)).Scale(2)) })
	if err := h.play(rate / 4); err != nil || len(h.client.Bodies()) == 0 {
		return errors.Join(errors.New("the client sees no bodies"), err)
	}
	return refusal
}

// showTooMany has a client watch a horde that is all in its sight, and says how much of it is shown.
func showTooMany(w *salvo.World) error {
	h, err := newHorde(w)
	for i := 0; err == nil && i < 10_000; i++ {
		err = h.enlist(salvo.V(float32(i%100-50), float32(i/100-50)).Scale(0.4))
	}
	if err == nil {
		err = h.play(rate)
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("the client sees %d bodies, and the rest wait", len(h.client.Bodies()))
}

// A horde is a server's replicated bodies, and a client that watches them from the origin.
type horde struct {
	*link
	world  *salvo.World
	server *netcode.Server
}

func newHorde(w *salvo.World) (*horde, error) {
	server, err := netcode.NewServer(w, netcode.ServerConfig{})
	if err != nil {
		return nil, err
	}
	l, err := connect(server, nil, netcode.ClientConfig{}, lag.Conditions{}, 0)
	if err != nil {
		return nil, err
	}
	return &horde{l, w, server}, l.peer.Watch(salvo.Vec{}, 0)
}

func (h *horde) enlist(at salvo.Vec) error {
	body, err := h.world.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.4), Position: at, Velocity: salvo.V(1, 0)})
	if err != nil {
		return err
	}
	return h.server.SetReplicated(body, true)
}

func (h *horde) play(ticks int) (err error) {
	for tick := 0; err == nil && tick < ticks; tick++ {
		h.server.Step()
		err = h.exchange()
	}
	return err
}

// readWideTable reads 4,000 kinds, each with a cell in every one of the game's columns.
func readWideTable(columns int) error {
	var o arsenal.Options
	for i := range columns {
		o.Extras = append(o.Extras, fmt.Sprint("stat", i))
	}
	var text bytes.Buffer
	text.WriteString("name,speed," + strings.Join(o.Extras, ","))
	for row := range 4000 {
		fmt.Fprint(&text, "\nkind", row, ",100", strings.Repeat(",7", columns))
	}
	_, err := arsenal.LoadCatalogFS(fstest.MapFS{"projectiles.csv": {Data: text.Bytes()}}, ".", o)
	return err
}
