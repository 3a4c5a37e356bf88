// Arena is a small multiplayer shooter for the browser, written against
// Salvo's public packages alone. Run it, and open the address that it prints.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/examples/arena/internal/host"
	"github.com/salvo-sim/salvo/level"
)

type options struct {
	addr, level, arsenal string
	tiled                level.Options
	bots                 int
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("arena: ")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, parseFlags(), func(url string) { fmt.Println("Play at", url) })
	stop()
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
}

func parseFlags() options {
	var o options
	flag.StringVar(&o.addr, "addr", "127.0.0.1:8080", "the `address` to listen on")
	flag.IntVar(&o.bots, "bots", 24, "the `number` of bots")
	flag.StringVar(&o.arsenal, "arsenal", "", "a `folder` of tables or a workbook, read again whenever it is saved")
	flag.StringVar(&o.level, "level", "", "a level table or a Tiled map, in place of the built-in `file`")
	flag.Func("solid", "a `rule` for what is solid in a Tiled map, such as layer:Walls; may be repeated", func(s string) error {
		rule := level.Rule(s)
		o.tiled.Solid = append(o.tiled.Solid, rule)
		return rule.Validate()
	})
	scale := flag.Float64("scale", 0, "the length of a Tiled map's pixel, in `metres` (default 1/32)")
	flag.Parse()
	o.tiled.Scale = float32(*scale)
	return o
}

// loadLevel guesses the scale of a map that has been given none: at a metre to
// the pixel, a player would see nothing but empty ground.
func loadLevel(o options, warn func(string)) (*level.Level, error) {
	isMap := slices.Contains([]string{".tmx", ".tmj", ".json"}, strings.ToLower(filepath.Ext(o.level)))
	if isMap && o.tiled.Scale == 0 {
		o.tiled.Scale = 1.0 / 32
		warn("taking 32 pixels of the map for a metre: for tiles of 16 pixels, try -scale 0.0625")
	}
	o.tiled.Warn = warn
	return level.Load(o.level, o.tiled)
}

// run serves the arena until ctx is done. It calls ready once players can join.
func run(ctx context.Context, o options, ready func(url string)) (err error) {
	warn := func(warning string) { log.Print(warning) }
	config := host.Config{Level: host.Building(), Bots: o.bots, Warn: warn}
	if o.level != "" {
		if config.Level, err = loadLevel(o, warn); err != nil {
			return err
		}
	}
	if o.arsenal != "" {
		if config.Arsenal, err = arsenal.Watch(o.arsenal, arsenal.Options{Warn: warn}); err != nil {
			return err
		}
		defer config.Arsenal.Close()
	}
	match, err := host.NewMatch(config)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", o.addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	log.Print("compiling the client to WebAssembly")
	client, err := buildClient(ctx)
	if err != nil {
		return err
	}

	lobby := host.NewLobby(match)
	server := &http.Server{Handler: site(client, lobby), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	ctx, fail := context.WithCancelCause(ctx)
	go func() { fail(server.Serve(listener)) }()
	defer server.Close()
	ready("http://" + listener.Addr().String())
	if err := lobby.Run(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
