package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/spatial"
)

// A crowd is a server whose 64 shooters each have a client, joined by a perfect network.
type crowd struct {
	tb       testing.TB
	scene    *scene.Scene
	server   *netcode.Server
	peers    []*netcode.Peer
	clients  []*netcode.Client
	toPeer   []func([]byte)
	toClient []func([]byte)
	shots    int // a tick, besides the clients' own
	fired    uint64
}

func newCrowd(tb testing.TB, shots int) *crowd {
	c := &crowd{tb: tb, shots: shots}
	var err error
	c.scene, err = scene.New(scene.Config{Shooters: 64, Weapon: "rifle", Seed: 1, World: salvo.Config{Workers: 1}})
	c.check(err)
	c.server, err = netcode.NewServer(c.scene.World, netcode.ServerConfig{})
	c.check(err)
	for i := range c.scene.Shooters {
		world, err := salvo.New(salvo.Config{Workers: 1})
		c.check(err)
		_, err = world.Space().AddAll(c.scene.Level.Colliders)
		c.check(err)
		client, err := netcode.NewClient(world, netcode.ClientConfig{})
		c.check(err)
		peer, err := c.server.Accept()
		c.check(err)
		peer.SetBody(c.scene.Shooters[i].Owner)
		c.check(peer.Arm("rifle"))
		client.SetTrigger(true)
		c.peers, c.toPeer = append(c.peers, peer), append(c.toPeer, func(packet []byte) { c.check(peer.Receive(packet)) })
		c.clients, c.toClient = append(c.clients, client), append(c.toClient, func(packet []byte) { c.check(client.Receive(packet)) })
	}
	for range 300 {
		c.serve()
		c.play()
	}
	return c
}

func (c *crowd) check(err error) {
	if err != nil {
		c.tb.Fatal(err)
	}
}

// serve is the server's whole tick: moving, firing, stepping, replicating and writing packets.
func (c *crowd) serve() {
	c.check(c.scene.Walk())
	for range c.shots {
		c.fired++
		s := &c.scene.Shooters[c.fired%64]
		dir := scene.Direction(c.fired * 0x9e3779b97f4a7c15)
		_, err := c.scene.World.Fire(salvo.Shot{Kind: "rifle", From: s.From, Dir: dir, Floor: s.Floor, Owner: s.Owner, User: s.User})
		c.check(err)
	}
	c.server.Step()
	for i, peer := range c.peers {
		peer.Flush(c.toClient[i])
	}
}

func (c *crowd) play() {
	for i, client := range c.clients {
		aim := c.scene.Shooters[i].Aim
		aim.Owner = 0
		c.check(client.Aim(aim))
		client.Advance(time.Second / 60)
		client.Flush(c.toPeer[i])
		c.check(client.Err())
	}
}

// sent returns how many shots clients have been sent, and fails if that is not all that they should have.
func (c *crowd) sent() (shots uint64) {
	for _, peer := range c.peers {
		stats := peer.Stats()
		if shots += stats.Shots; stats.Shed > 0 || stats.Syncs != 1 || stats.Refused > 0 {
			c.tb.Fatalf("a client has not kept up: %+v", stats)
		}
	}
	return shots
}

// BenchmarkReplication times the server's tick with 64 clients. Its
// allocations include those of the clients, whose time is left out.
func BenchmarkReplication(b *testing.B) {
	for _, shots := range []int{100, 1000} {
		b.Run(fmt.Sprintf("shots=%d", shots), func(b *testing.B) {
			c := newCrowd(b, shots)
			b.ReportAllocs()
			before, serving := c.sent(), time.Duration(0)
			for b.Loop() {
				start := time.Now()
				c.serve()
				serving += time.Since(start)
				c.play()
			}
			b.ReportMetric(float64(serving)/float64(b.N), "ns/op")
			b.ReportMetric(float64(c.sent()-before)/float64(b.N), "sent/op")
		})
	}
}

func TestReplicationAllocatesNothing(t *testing.T) {
	c := newCrowd(t, 100)
	before := c.sent()
	if allocs := testing.AllocsPerRun(100, func() { c.serve(); c.play() }); allocs != 0 || c.sent() < before+100*100 {
		t.Errorf("%g allocations a tick, for %d shots sent", allocs, c.sent()-before)
	}
}

// BenchmarkJoinAfterDestruction times the server's worst tick while 16 clients
// join a level of which 36,000 tiles have been destroyed.
func BenchmarkJoinAfterDestruction(b *testing.B) {
	c := &crowd{tb: b}
	var tiles []spatial.Collider
	for i := range 200 * 200 {
		corner := salvo.V(float32(i%200), float32(i/200))
		tiles = append(tiles, spatial.Collider{Shape: spatial.Box(corner, corner.Add(salvo.V(1, 1)))})
	}
	load := func() (*salvo.World, []spatial.Handle) {
		world, err := salvo.New(salvo.Config{Workers: 1})
		c.check(err)
		handles, err := world.Space().AddAll(tiles)
		c.check(err)
		return world, handles
	}
	world, handles := load()
	server, err := netcode.NewServer(world, netcode.ServerConfig{})
	c.check(err)
	server.Step()
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(tiles))[:36_000] {
		c.check(world.Space().Remove(handles[i]))
	}
	server.Step()
	level, _ := load()
	client, err := netcode.NewClient(level, netcode.ClientConfig{})
	c.check(err)
	var hello []byte
	client.Flush(func(packet []byte) { hello = slices.Clone(packet) })

	var total time.Duration
	for b.Loop() {
		var peers [16]*netcode.Peer
		for i := range peers {
			peers[i], err = server.Accept()
			c.check(err)
			c.check(peers[i].Receive(hello))
		}
		var worst time.Duration
		for peers[len(peers)-1].Stats().Syncs == 0 {
			start := time.Now()
			server.Step()
			for _, peer := range peers {
				peer.Flush(func([]byte) {})
			}
			worst = max(worst, time.Since(start))
		}
		total += worst
		for _, peer := range peers {
			c.check(peer.Err())
			peer.Close()
		}
	}
	b.ReportMetric(float64(total)/float64(b.N), "ns/op")
}
