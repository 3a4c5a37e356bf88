package tests

import (
	"bytes"
	"math"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func errorOf[T any](_ T, err error) error { return err }

func TestBadHeightsTurnsAndExplosionsAreRefusedByName(t *testing.T) {
	w := newWorld(t, salvo.Config{})
	space, nan, dir := w.Space(), float32(math.NaN()), salvo.V(1, 0)
	door := add(w, spatial.Collider{Shape: wall(1)})
	before := save(w)
	for want, err := range map[string]error{
		"top -1":          space.SetTop(door, -1),
		"top NaN":         errorOf(space.Add(spatial.Collider{Shape: wall(1), Top: nan})),
		"spin NaN":        space.SetSpin(door, nan),
		"spin 40000":      errorOf(space.Add(spatial.Collider{Shape: wall(1), Spin: 40_000})),
		"angle NaN":       space.Turn(door, nan),
		"a sensor too":    errorOf(space.Add(spatial.Collider{Shape: wall(1), Link: true, Sensor: true})),
		"position":        space.MoveAll([]spatial.Handle{door, door}, []salvo.Vec{dir, {X: nan}}),
		"history":         errorOf(space.At(-1)),
		"height -2":       errorOf(space.Cast(spatial.Ray{Height: -2})),
		"height -1":       errorOf(w.Fire(salvo.Shot{Kind: "rifle", Dir: dir, Height: -1})),
		"climb NaN":       errorOf(w.Fire(salvo.Shot{Kind: "rifle", Dir: dir, Climb: nan})),
		"ignore":          errorOf(w.Fire(salvo.Shot{Kind: "rifle", Dir: dir, Ignore: layers.On(0)})),
		"distance NaN":    errorOf(w.Lob(east("thrown"), nan)),
		"does not fly 99": errorOf(w.Lob(east("thrown"), 99)),
		"radius 0":        errorOf(w.Explode(salvo.Explosion{})),
		"inner radius 2":  errorOf(w.Explode(salvo.Explosion{Radius: 1, Inner: 2})),
		"damage NaN":      errorOf(w.Explode(salvo.Explosion{Radius: 1, Damage: nan})),
		"delay -1":        errorOf(w.Explode(salvo.Explosion{Radius: 1, Delay: -1})),
	} {
		wantError(t, err, want)
	}
	if !bytes.Equal(save(w), before) {
		t.Error("the world has changed")
	}
}
