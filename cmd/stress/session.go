package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/pprof"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/cli"
	"github.com/salvo-sim/salvo/internal/tools/scene"
)

// A session is one run of a scene.
type session struct {
	*options
	scene     *scene.Scene
	meter     meter
	observers []observer
}

// An observer follows a run from outside: its time and allocations are not
// counted in the tick's.
type observer interface {
	// observe is called after each tick, with its events.
	observe(events []salvo.Event) error
	// finish is called once, and may add to the report.
	finish(r *report) error
}

func stress(ctx context.Context, o *options) error {
	if err := o.settle(); err != nil {
		return err
	}
	s := &session{options: o}
	if err := s.open(ctx); err != nil {
		return err
	}
	defer s.scene.Close()
	if err := o.profiles.start(o.Command); err != nil {
		return errors.Join(err, s.finish(new(report)))
	}
	err := errors.Join(s.play(ctx), o.profiles.stop())
	r := s.report()
	verdict := s.finish(r)
	if err != nil {
		return err
	}
	return errors.Join(r.print(o.Stdout, o.json), verdict)
}

// open loads the files, and sets up the scene and its observers.
func (s *session) open(ctx context.Context) error {
	config, err := s.load()
	if err != nil {
		return err
	}
	if s.profiles.labelled() {
		config.World.Profile = context.Background()
	}
	if s.scene, err = scene.New(config); err != nil {
		return err
	}
	s.WarnOfMaterials(s.scene.Level, s.scene.World.Arsenal())
	s.meter = newMeter(s.ticks, s.scene.World.Rate())
	if err := s.connect(ctx, config); err != nil {
		return err
	}
	if s.verify {
		s.observers = append(s.observers, newVerifier(s))
	}
	if s.watch {
		w, err := newWatcher(ctx, s)
		if err != nil {
			return err
		}
		s.observers = append(s.observers, w)
	} else if isTerminal(s.Stderr) {
		s.observers = append(s.observers, newProgress(s))
	}
	if s.page != "" { // last, so that it shows what the others add to the report
		p, err := newPage(s)
		if err != nil {
			return errors.Join(err, s.finish(new(report)))
		}
		s.observers = append(s.observers, p)
	}
	return nil
}

func (o *options) load() (c scene.Config, err error) {
	c = o.scene
	c.World.Arsenal, err = o.LoadArsenal(o.arsenal)
	if err := errors.Join(o.stage.Set(&c), err); err != nil {
		return c, err
	}
	return c, cli.Afford(c.Level,
		cli.Need{What: "shooters", Count: c.Shooters, Bytes: 6000},
		cli.Need{What: "projectiles", Count: c.Live, Bytes: 450},
	)
}

// play runs the ticks, or as many as come before ctx is done.
func (s *session) play(ctx context.Context) error {
	defer s.meter.close()
	defer pprof.SetGoroutineLabels(context.Background())
	for tick := 0; tick < s.ticks && ctx.Err() == nil; tick++ {
		s.meter.beginTick()
		events, err := s.scene.Tick()
		s.meter.endTick(s.scene.Live)
		if err == nil && len(s.observers) > 0 {
			err = s.observe(events)
		}
		if err != nil {
			return fmt.Errorf("tick %d: %w", tick, err)
		}
	}
	return nil
}

// stepAside pauses the meter, and keeps what follows from being profiled as a system.
func (s *session) stepAside() {
	s.meter.pause()
	pprof.SetGoroutineLabels(context.Background())
}

func (s *session) observe(events []salvo.Event) error {
	s.stepAside()
	defer s.meter.resume()
	for _, o := range s.observers {
		if err := o.observe(events); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) finish(r *report) (err error) {
	for _, o := range s.observers {
		err = errors.Join(err, o.finish(r))
	}
	return err
}
