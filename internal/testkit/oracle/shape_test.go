package oracle

import (
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/salvo-sim/salvo/spatial"
)

func TestAPolygonThatIsFoldedFlatIsCrossedOnce(t *testing.T) {
	a, b, c := spatial.V(-8, -8), spatial.V(0.1, 8.3), spatial.V(8, -8)
	folded := NewShape(spatial.Polygon(a, b, c, b), spatial.Vec{})
	for degrees := range 360 {
		to := rotated(r2.Vec{X: 20}, Radians(float32(degrees)), r2.Vec{})
		if spans := folded.spans(nil, r2.Vec{X: 0.1}, to, 0); len(spans) > 1 {
			t.Fatalf("towards %v: %+v", to, spans)
		}
	}
}

func TestAQuarterTurnIsExact(t *testing.T) {
	for degrees, want := range map[float32]r2.Vec{90: {X: -2, Y: 1}, -90: {X: 2, Y: -1}, 360: {X: 1, Y: 2}} {
		if got := appendPlaced(nil, []spatial.Vec{{X: 1, Y: 2}}, spatial.Vec{}, degrees)[0]; got != want {
			t.Errorf("by %g degrees: %v, want %v", degrees, got, want)
		}
	}
}
