package narrowphase

import (
	"math/rand/v2"
	"testing"

	"github.com/salvo-sim/salvo/internal/geom"
)

// randomSweep returns a path and a polygon, which may cross itself. On a lattice, they often touch exactly.
func randomSweep(r *rand.Rand) Sweep {
	centre, lattice := geom.V(float32(r.IntN(3)*15000), 0), r.IntN(2) == 0
	point := func() geom.Vec {
		if lattice {
			return geom.V(float32(r.IntN(9)), float32(r.IntN(9)))
		}
		return geom.V(8*r.Float32(), 8*r.Float32())
	}
	points := make([]geom.Vec, 3+r.IntN(5))
	for i := range points {
		points[i] = point()
	}
	shape, pose := NewShape(Polygon, 0, points...), Pose{Position: centre}
	return NewSweep(&shape, &Motion{Start: pose, End: pose}, Path{From: centre.Add(point()), To: centre.Add(point())}, 0, 1)
}

// told returns the part of a span that means something to a caller.
func told(s Span) Span {
	if s.Open {
		s.ExitNormal = geom.Vec{}
	}
	return Span{Enter: s.Enter, Exit: s.Exit, Normal: s.Normal, ExitNormal: s.ExitNormal, Inside: s.Inside, Open: s.Open}
}

func TestPlainAgreesWithTheGeneralTest(t *testing.T) {
	r, verdicts := rand.New(rand.NewPCG(1, 2)), map[Verdict]int{}
	for range 50_000 {
		sweep := randomSweep(r)
		var span Span
		verdict, spans := sweep.Plain(&span), sweep.AppendSpans(nil)
		verdicts[verdict]++
		if verdict == Missed && len(spans) > 0 || verdict == Touched && (len(spans) != 1 || told(span) != told(spans[0])) {
			t.Fatalf("%+v and %v: verdict %d and %+v, want %+v", sweep.path, sweep.outline.Points(), verdict, span, spans)
		}
	}
	if verdicts[Missed] < 5000 || verdicts[Touched] < 5000 {
		t.Errorf("too few are settled: %v", verdicts)
	}
}

func TestPlainSpanHasRoomAroundIt(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		sweep := randomSweep(r)
		var span Span
		verdict := sweep.Plain(&span)
		if verdict == Unsure {
			continue
		}
		// A path that is a tolerance wide must touch no edge that the thin one does not cross.
		wide := sweep.path
		wide.Radius = geom.Tolerance(wide.From, wide.To)
		for edge := range sweep.outline.Edges() {
			_, crosses := sweep.outline.touch(&sweep.path, edge)
			near, touches := sweep.outline.touch(&wide, edge)
			nearBoth := verdict == Touched && near.Enter <= span.Enter && span.Exit <= near.Exit
			if touches && (!crosses || nearBoth) {
				t.Fatalf("%+v comes near edge %d of %v", sweep.path, edge, sweep.outline.Points())
			}
		}
	}
}
