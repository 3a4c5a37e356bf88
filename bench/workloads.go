package main

import (
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/tools/scene"
	"github.com/salvo-sim/salvo/level"
)

// A workload is one kind of game, cut down to what it asks of Salvo in a tick.
type workload struct {
	name, about string
	level       func(seed uint64) *level.Level
	settling    int // the ticks before its cost is steady

	shooters int
	live     int        // zero to have the shooters work the built-in guns
	round    salvo.Kind // what they keep in flight

	runners   int
	lateShots int // a tick, fired by runners
	looks     int // single casts a tick
}

const (
	rifleSpeed = 790
	rifleStep  = rifleSpeed / 60.0

	// Ticks in which rounds that are fast, rounds that are slow and guns reach their steady mix.
	fastSettling, slowSettling, gunSettling = 10, 70, 300
)

func workloads() []workload {
	rifle := salvo.NewKind("rifle", rifleSpeed)

	piercing := rifle
	piercing.Penetration, piercing.DamageLoss = 5, 0.1

	boring := rifle
	boring.Penetration = 12

	bouncing := salvo.NewKind("bouncing", 300)
	bouncing.Bounces, bouncing.Restitution = 3, 0.8

	rocket := salvo.NewKind("rocket", 120)
	rocket.BlastRadius, rocket.BlastDamage = 4, 90

	orb := salvo.NewKind("orb", 20)
	orb.Radius, orb.Range = 0.15, 20

	bolt := salvo.NewKind("bolt", 30)
	bolt.Radius, bolt.Range, bolt.Penetration = 0.15, 30, 8

	return []workload{{
		name: "rifle", about: "100,000 rifle rounds that stop at the first solid wall",
		level: scene.Building, settling: fastSettling, shooters: 256, live: 100_000, round: rifle,
	}, {
		name: "pierce", about: "10,000 rifle rounds that pierce several walls",
		level: scene.Building, settling: fastSettling, shooters: 256, live: 10_000, round: piercing,
	}, {
		name: "tiles", about: "10,000 rifle rounds that bore through wooden tiles",
		level: timbered, settling: fastSettling, shooters: 256, live: 10_000, round: boring,
	}, {
		name: "ricochet", about: "10,000 rounds that bounce three times",
		level: scene.Building, settling: 3 * fastSettling, shooters: 256, live: 10_000, round: bouncing,
	}, {
		name: "blast", about: "2,000 rockets, of which hundreds explode",
		level: scene.Building, settling: 3 * fastSettling, shooters: 256, live: 2000, round: rocket,
	}, {
		name: "hell", about: "45,000 slow, round bullets in the open",
		level: field(100), settling: slowSettling, shooters: 64, live: 45_000, round: orb,
	}, {
		name: "horde", about: "9,000 round, piercing shots among 10,000 running bodies",
		level: field(200), settling: slowSettling, shooters: 64, live: 9000, round: bolt, runners: 10_000,
	}, {
		name: "bodies", about: "10,000 running bodies, and no shots",
		level: field(200), settling: slowSettling, runners: 10_000,
	}, {
		name: "late", about: "16 shots, each 12 ticks late, among 2,000 running bodies",
		level: field(200), settling: slowSettling, runners: 2000, lateShots: 16,
	}, {
		name: "match", about: "200 players who fire every built-in gun",
		level: scene.Building, settling: gunSettling, shooters: 200,
	}, {
		name: "sight", about: "2,000 lines of sight, cast one at a time",
		level: scene.Building, settling: 1, looks: 2000,
	}}
}

// size returns how many it has of the thing that its cost mostly goes by.
func (w *workload) size() (count int, thing string) {
	switch {
	case w.live > 0:
		return w.live, "round"
	case w.lateShots > 0:
		return w.lateShots, "shot"
	case w.runners > 0:
		return w.runners, "body"
	case w.looks > 0:
		return w.looks, "ray"
	}
	return w.shooters, "player"
}
