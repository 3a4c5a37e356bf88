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
	server, err := netcode.NewServer(w, netcode.ServerConfig{})
	if err != nil {
		return err
	}
	refusal := repeat(1<<16, func(i int) error {
		body, err := w.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.Vec{}, 0.4), Position: salvo.V(float32(i%256), float32(i/256)).Scale(2), Velocity: salvo.V(1, 0)})
		if err != nil {
			return err
		}
		return server.SetReplicated(body, true)
	})
	l, err := connect(server, nil, netcode.ClientConfig{}, lag.Conditions{}, 0)
	if err == nil {
		err = l.peer.Watch(salvo.Vec{}, 0)
	}
	for tick := 0; err == nil && tick < rate/4; tick++ {
		server.Step()
		err = l.exchange()
	}
	if err != nil || len(l.client.Bodies()) == 0 {
		return errors.Join(errors.New("the client sees no bodies"), err)
	}
	return refusal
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
