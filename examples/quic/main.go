// Quic is a headless server and a client that shoots at its target.
//
//	go run ./examples/quic                           both, on loopback
//	go run ./examples/quic -listen :4433             a server, which prints its pin
//	go run ./examples/quic -join host:4433 -pin PIN  a client
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/netcode/quic"
	"github.com/salvo-sim/salvo/spatial"
)

func main() {
	listen := flag.String("listen", "", "run only a server, on this `address`")
	join := flag.String("join", "", "run only a client, of the server at this `address`")
	pin := flag.String("pin", "", "the `pin` that the server printed")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *listen, *join, *pin, os.Stdout)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, listen, join, pin string, out io.Writer) error {
	if join != "" {
		return play(ctx, join, pin, out)
	}
	secure, pin, err := quic.SelfSigned()
	if err != nil {
		return err
	}
	alone := listen != ""
	if !alone {
		listen = "127.0.0.1:0"
	}
	listener, err := quic.Listen(listen, quic.ListenConfig{TLS: secure})
	if err != nil {
		return err
	}
	defer listener.Close()
	if alone {
		fmt.Fprintf(out, "join with -join %v -pin %s\n", listener.Addr(), pin)
		return serve(ctx, listener)
	}

	ctx, stop := context.WithCancelCause(ctx)
	var server sync.WaitGroup
	server.Go(func() { stop(serve(ctx, listener)) })
	defer server.Wait()
	defer stop(nil)
	return play(ctx, listener.Addr().String(), pin, out)
}

const tick = time.Second / 60

// loadLevel returns the world that both ends begin with.
func loadLevel() (*salvo.World, error) {
	world, err := salvo.New(salvo.Config{})
	if err != nil {
		return nil, err
	}
	_, err = world.Space().Add(spatial.Collider{Shape: spatial.Segment(salvo.V(5, -5), salvo.V(5, 5)), Material: "glass"})
	return world, err
}
