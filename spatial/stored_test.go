package spatial_test

import (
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
