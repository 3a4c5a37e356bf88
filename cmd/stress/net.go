package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/match"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/netcode"
)

// netOptions holds the flags that make some shooters into clients.
type netOptions struct {
	match.Config
	rtt, blackout time.Duration
	transport     string
}

func (n *netOptions) flags(c *cli.Command) {
	c.IntVar(&n.Clients, "clients", 0, "make this `number` of the shooters netcode clients, and check what they hold")
	c.DurationVar(&n.rtt, "rtt", 0, "the clients' round trip, as a `duration` such as 300ms")
	c.DurationVar(&n.Conditions.Jitter, "jitter", 0, "vary each packet's delay by up to this `duration`, either way")
	c.Float64Var(&n.Conditions.Loss, "loss", 0, "the `share` of packets lost in each direction, from 0 to 1")
	c.Float64Var(&n.Conditions.Duplicate, "dup", 0, "the `share` of packets that arrive twice, from 0 to 1")
	c.DurationVar(&n.blackout, "blackout", 0, "lose every packet for this `duration`, from a quarter of the way through")
	c.StringVar(&n.transport, "transport", "sim", "the `name` of the clients' network: sim, or quic on loopback and in real time")
}

func (n *netOptions) settle(c *cli.Command) error {
	for _, name := range []string{"rtt", "jitter", "loss", "dup", "blackout", "transport"} {
		if n.Clients == 0 && c.Given(name) {
			return fmt.Errorf("-%s needs -clients", name)
		}
	}
	n.Conditions.Latency, n.QUIC = n.rtt/2, n.transport == "quic"
	switch {
	case !n.QUIC && n.transport != "sim":
		return fmt.Errorf("-transport %q is neither sim nor quic", n.transport)
	case n.blackout < 0:
		return fmt.Errorf("-blackout %v is negative", n.blackout)
	case n.Clients > 0 && c.Given("watch"):
		return errors.New("-clients cannot go with -watch: the run with no lag would have other weapons")
	}
	return errors.Join(cli.Within("clients", n.Clients, 0, netcode.MaxPeers), n.Conditions.Validate())
}

// A netObserver runs the clients. The server's work is part of the tick, and theirs is not.
type netObserver struct {
	*match.Match
	blackout   time.Duration
	blackoutAt uint64
}

func (s *session) connect(ctx context.Context, config scene.Config) error {
	if s.net.Clients == 0 {
		return nil
	}
	m, err := match.New(ctx, s.scene, config, s.net.Config)
	if err == nil {
		s.observers = append(s.observers, &netObserver{m, s.net.blackout, uint64(s.ticks/4) + 1})
	}
	return err
}

func (o *netObserver) observe(events []salvo.Event) error {
	if o.Scene.World.Tick() == o.blackoutAt {
		o.Blackout(o.blackout)
	}
	return o.Play(events)
}

func (o *netObserver) finish(r *report) error {
	f := o.Figures()
	agreement := "no shot was within the cap"
	if f.RewindAgreement != nil {
		agreement = fmt.Sprintf("%.4g%% of %d shots hit as with no lag; %d reached a body", 100**f.RewindAgreement, f.Compared, f.OnBodies)
	}
	r.Net, r.extra = &f, append(r.extra,
		line{"Clients", fmt.Sprintf("%d, each sent %.0f bytes a second", f.Clients, f.BytesPerClientS)},
		line{"Shots sent", fmt.Sprintf("%d, with %d only heard and %.1f%% culled", f.ShotsSent, f.SoundsSent, 100*f.CulledShare)},
		line{"Bytes a shot", fmt.Sprintf("%.1f in whole packets; %.1f in its first and last records", f.WireBytesPerShot, f.BytesPerShot)},
		line{"Clients' rounds", fmt.Sprintf("%d checked: drift %g, %d ghosts, %d repeated effects", f.RoundsChecked, f.DriftMax, f.Ghosts, f.RepeatedEffects)},
		line{"Clients' shots", fmt.Sprintf("%d accepted, %d of them beyond the rewind cap; %d refused", f.Accepted, f.BeyondCap, f.Refused)},
		line{"Rewind", agreement},
	)
	if err := o.Close(); err != nil {
		return err
	}
	if err := f.Check(); err != nil {
		return fmt.Errorf("%w: %w", cli.ErrFailed, err)
	}
	return nil
}
