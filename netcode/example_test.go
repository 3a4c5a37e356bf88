package netcode_test

import (
	"fmt"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/spatial"
)

func Example() {
	// Both ends load the same level. Errors are left out for brevity.
	load := func() *salvo.World {
		world, _ := salvo.New(salvo.Config{})
		_, _ = world.Space().Add(spatial.Collider{Shape: spatial.Segment(salvo.V(20, -5), salvo.V(20, 5)), Material: "concrete"})
		return world
	}
	world := load()
	server, _ := netcode.NewServer(world, netcode.ServerConfig{})
	client, _ := netcode.NewClient(load(), netcode.ClientConfig{})

	peer, _ := server.Accept()
	body, _ := world.Space().Add(spatial.Collider{Shape: spatial.Circle(salvo.V(0, 0), 0.4), Body: true})
	peer.SetBody(body)
	_ = peer.Arm("sniper", "rifle")

	_ = client.Aim(salvo.Aim{Dir: salvo.V(1, 0)})
	for tick := range 30 {
		server.Step()
		peer.Flush(func(packet []byte) { _ = client.Receive(packet) })

		if tick == 10 {
			_ = client.SwitchGun(1)
		}
		client.SetTrigger(tick == 10)
		for _, e := range client.Advance(time.Second / 60) {
			switch e.Type {
			case netcode.Muzzle:
				fmt.Println(e.Role, e.Kind, "fired")
			case netcode.Hit:
				fmt.Printf("%v %s hit %s at x = %.1f\n", e.Role, e.Kind, e.Material, e.Position.X)
			}
		}
		client.Flush(func(packet []byte) { _ = peer.Receive(packet) })
	}
	// Output:
	// predicted rifle fired
	// own rifle hit concrete at x = 20.0
}
