package outline

import (
	"slices"
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func TestAnOpenDoorIsTracedOpen(t *testing.T) {
	door := spatial.Collider{Shape: spatial.Segment(spatial.V(0, 0), spatial.V(2, 0)), Position: spatial.V(5, 1), Angle: 90, Mask: layers.On(0)}
	if got := Of(&door, 1); !slices.Equal(got, []spatial.Vec{{X: 5, Y: 1}, {X: 5, Y: 3}}) {
		t.Errorf("its edge is %v", got)
	}
	if got := Bounds([]spatial.Collider{door}, layers.AllFloors); got.Lo != spatial.V(5, 1) || got.Hi != spatial.V(5, 3) {
		t.Errorf("its bounds are %v", got)
	}
}
