package spatial_test

import (
	"bytes"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// storedSpace is what the first release wrote. It must never be written again:
// a new version of the format gets a sample of its own.
func storedSpace() []byte { return must(os.ReadFile("testdata/space-v1.bin")) }

func TestStoredSpaceOpensAndGoesOn(t *testing.T) {
	var s spatial.Space
	check(s.UnmarshalBinary(storedSpace()))
	const body, solid = spatial.Handle(1<<32 | 2), layers.Solid | 1
	want := []spatial.Collider{
		{Shape: spatial.Circle(v(0, 0.25), 1), Position: v(5, 0), Mask: solid, Material: "flesh", ID: 2, User: 1 << 40, Body: true},
		{Shape: spatial.Capsule(v(0, 3), v(1, 4), 0.5), Position: v(5, 0), Mask: solid, Material: "Metal", ID: 3, Body: true, PartOf: body},
		{Shape: spatial.Polygon(v(9, -1), v(11, -1), v(10, 0), v(11, 1), v(9, 1)), Mask: layers.On(0, 31) | layers.Movement | 1<<63, Material: "default", ID: 4},
		{Shape: spatial.Box(v(0, 8), v(1, 9)), Position: v(3, 0), Mask: solid, Material: "default", Body: true, Velocity: v(2, 0), Link: true, ToFloor: 7},
		{Shape: spatial.Segment(v(-3, -1), v(-3, 1)), Mask: solid, Material: "wood"},
	}
	var got []spatial.Collider
	handles := slices.Collect(s.All())
	for _, h := range handles {
		got = append(got, must(s.Collider(h)))
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}

	// A wall at x = 1 was removed two ticks ago, and the body has moved by 1 in each tick since.
	var met []float32
	cast := func(during spatial.Window) {
		met = append(met, 16*must(s.Cast(spatial.Ray{From: v(0, 0.25), To: v(16, 0.25), During: during})).T)
	}
	for range s.Past(spatial.MaxHistory) {
		cast(spatial.Window{})
	}
	cast(spatial.Window{Since: 1, Until: 1})
	cast(spatial.Window{})
	if !slices.Equal(met, []float32{1, 2, 3, 3, 4}) {
		t.Errorf("over time the ray is stopped at %v", met)
	}

	s.BeginTick(0.5)
	reused, drifted := must(s.Add(want[4])), must(s.Collider(handles[3])).Position
	if reused != 2<<32|1 || drifted != v(4, 0) {
		t.Errorf("it adds %v, and the link drifts to %v", reused, drifted)
	}
}

func TestStoredSpace2OpensWholeAndGoesOn(t *testing.T) {
	stored := must(os.ReadFile("testdata/space-v2.bin"))
	var s spatial.Space
	check(s.UnmarshalBinary(stored))
	// This holds for as long as version 2 is the newest.
	if !bytes.Equal(must(s.MarshalBinary()), stored) {
		t.Error("it is not written again as it was, so something was lost")
	}

	const solid = layers.Solid | 1
	const door, torso, halo, rotor, pond = spatial.Handle(1<<32 | 1), 1<<32 | 2, 1<<32 | 3, 1<<32 | 4, 1<<32 | 5
	// The door has turned by 20° in each tick, and the rotor by 15°. The body has moved by 1, and
	// crouched a tick ago. The pond was drained two ticks ago. The rotor has yet to turn in this tick.
	at := func(tick float32) map[spatial.Handle]spatial.Collider {
		stride := v(3+tick, 0)
		all := map[spatial.Handle]spatial.Collider{
			door:  {Shape: spatial.Segment(vec{}, v(2, 0)), Position: v(9, 9), Angle: 60 + 20*tick, Top: 2.5, Mask: solid, Material: "wood", ID: 1},
			torso: {Shape: spatial.Circle(vec{}, 0.5), Position: stride, Top: 0.9, Mask: solid, Material: "flesh", User: 7, Body: true},
			halo:  {Shape: spatial.Circle(vec{}, 1.5), Position: stride, Mask: solid, Material: "default", Body: true, PartOf: torso, Sensor: true},
			rotor: {Shape: spatial.Box(v(-2, 0), v(2, 1)), Position: v(-9, 9), Angle: 45 + 15*min(tick, 0), Spin: 30, Mask: solid, Material: "default"},
		}
		if tick < -1 {
			standing := all[torso]
			standing.Top = 1.8
			all[torso] = standing
		}
		if tick < -2 {
			all[pond] = spatial.Collider{Shape: spatial.Box(v(0, -9), v(4, -5)), Top: 0.25, Mask: solid, Material: "water", Sensor: true}
		}
		return all
	}
	for _, tick := range []float32{-3, -2, -1, 0, 1} {
		view, got := must(s.At(tick)), map[spatial.Handle]spatial.Collider{}
		for h := door; h <= pond; h++ {
			if c, err := view.Collider(h); err == nil {
				got[h] = c
			}
		}
		if want := at(tick); !reflect.DeepEqual(got, want) {
			t.Errorf("at %g:\ngot  %+v\nwant %+v", tick, got, want)
		}
	}

	s.BeginTick(0.5)
	if angle := must(s.Collider(rotor)).Angle; angle != 60 || s.Len() != 4 || s.History() != 3 {
		t.Errorf("the rotor turns on to %g, among %d colliders with %d ticks of history", angle, s.Len(), s.History())
	}
}
