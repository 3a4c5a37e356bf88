package main

import (
	"errors"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A game is a workload being played: the scene of the stress command, and what the workload adds to it.
type game struct {
	*scene.Scene
	workload *workload
	crowd    *scene.Crowd
	runners  []spatial.Handle
	compass  scene.Compass
	blocked  int // looks that met something
}

// lag is the ticks by which a late shot is late: 200 ms.
const lag = 12

// start returns a game that has settled. Close it when it is done with.
func (w *workload) start(world salvo.Config, seed uint64) (*game, error) {
	c := scene.Config{World: world, Level: w.level(seed), Shooters: w.shooters, Live: w.live, Seed: seed}
	if w.live > 0 {
		c.Weapon = w.round.Name
		c.World.Arsenal.Kinds = []salvo.Kind{w.round}
		c.World.Arsenal.Weapons = []salvo.Weapon{salvo.NewWeapon(c.Weapon, w.round.Name, 60)}
	}
	s, err := scene.New(c)
	if err != nil {
		return nil, err
	}
	g := &game{Scene: s, workload: w, crowd: scene.NewCrowd(s.Level.Spawns[:w.runners], seed), compass: scene.NewCompass(seed)}
	if w.lateShots > 0 {
		s.World.Space().KeepHistory(2 * lag) // a server keeps more than its usual shot needs
	}
	g.runners, err = s.World.Space().AddAll(g.crowd.Colliders())
	for i := 0; i < w.settling && err == nil; i++ {
		err = g.tick()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return g, nil
}

func (g *game) tick() error {
	if err := errors.Join(g.World.Space().MoveAll(g.runners, g.crowd.Run()), g.fireLate(), g.look()); err != nil {
		return err
	}
	_, err := g.Tick()
	return err
}

func (g *game) fireLate() error {
	shot := salvo.Shot{Kind: "rifle", Delay: -float32(min(g.World.Space().History(), lag))}
	for i, dir := range g.compass.Draw(g.workload.lateShots) {
		shot.From, shot.Dir, shot.Owner = g.crowd.Positions[i], dir, g.runners[i]
		if _, err := g.World.Fire(shot); err != nil {
			return err
		}
	}
	return nil
}

func (g *game) look() error {
	const skip = 101 // spawn points come room by room, and a game's looks do not
	space, spawns := g.World.Space(), g.Level.Spawns
	for i, dir := range g.compass.Draw(g.workload.looks) {
		eye := spawns[i*skip%len(spawns)]
		hit, err := space.Cast(spatial.Ray{From: eye.Position, To: eye.Position.Add(dir.Scale(rifleStep)), Filter: layers.Shots(eye.Floor)})
		if err != nil {
			return err
		}
		if hit.Collider != 0 {
			g.blocked++
		}
	}
	return nil
}
