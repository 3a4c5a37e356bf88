package spatial_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/internal/testkit/oracle"
	"github.com/salvo-sim/salvo/spatial"
)

func TestEditedSpaceAgreesWithTheOracle(t *testing.T) {
	all := newCasters()
	dice.Check(t, []float32{1.0 / 16, 8, 256, 8192}, func(t *rapid.T, d *dice.Dice) {
		m := &mirror{space: &spatial.Space{}, entries: map[spatial.Handle]entry{}}
		m.space.KeepHistory(dice.Pick(d, 0, 1, 4))
		examine := func(scene oracle.Scene) {
			if err := examine(d, m.space, scene, all); err != nil {
				t.Fatal(err)
			}
		}
		for range d.Times("colliders", 0, 100) {
			must(m.Add(d.Collider()))
		}
		for range d.Times("rounds", 5, 20) {
			for range d.IntN(12) {
				check(d.Edit(m.space, m))
			}
			switch d.IntN(6) {
			case 0: // a rollback, which keeps the index
				saved := encode(m.space)
				for range d.IntN(40) {
					check(d.Edit(m.space, m.space))
				}
				m.space.EndTick()
				check(m.space.UnmarshalBinary(saved))
			case 1:
				saved := encode(m.space)
				m.space = &spatial.Space{}
				if check(m.space.UnmarshalBinary(saved)); !bytes.Equal(encode(m.space), saved) {
					t.Fatal("decoding and encoding gives other bytes")
				}
			case 2:
				for ago := range m.space.Past(1 + d.IntN(5)) {
					if examine(m.past[len(m.past)-ago]); d.OneIn(4) {
						break
					}
				}
			}
			if examine(m.scene()); d.OneIn(2) {
				m.tick()
			}
		}
	})
}

// examine puts every kind of question to a space and to the scene that it should be.
func examine(d *dice.Dice, s *spatial.Space, scene oracle.Scene, all casters) error {
	handles := handlesOf(scene)
	if got := slices.Sorted(s.All()); !slices.Equal(got, handles) {
		return fmt.Errorf("colliders %v, want %v", got, handles)
	}
	// That covers the skin of what moves too.
	margin := 12 * oracle.Spacing(oracle.Vec(d.Centre), r2.Vec{X: 2 * float64(d.Size)})
	rays := make([]spatial.Ray, 8)
	for i := range rays {
		rays[i] = d.Ray(handles)
		if err := examineRay(s, scene, rays[i], margin, d.Lattice); err != nil {
			return fmt.Errorf("%+v: %w", rays[i], err)
		}
	}
	return errors.Join(all.matchCast(s, batchOf(d.Floor, rays...)), examineSurroundings(d, s, scene, margin))
}

func examineRay(s *spatial.Space, scene oracle.Scene, r spatial.Ray, margin float64, lattice bool) error {
	hits := must(s.AppendHits(nil, r))
	if first := must(s.Cast(r)); first != append(hits, spatial.Hit{})[0] {
		return fmt.Errorf("Cast gives %+v, but all hits are %+v", first, hits)
	}
	var firstCrossings []spatial.Hit
	for _, c := range must(s.AppendCrossings(nil, r)) {
		if hitOn(firstCrossings, c.Collider) == nil {
			firstCrossings = append(firstCrossings, c.Hit)
		}
	}
	if !slices.Equal(firstCrossings, hits) {
		return fmt.Errorf("crossings begin %+v, but hits are %+v", firstCrossings, hits)
	}
	if !slices.IsSortedFunc(hits, func(a, b spatial.Hit) int {
		return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(scene.Find(a.Collider).ID, scene.Find(b.Collider).ID))
	}) {
		return fmt.Errorf("hits %+v are out of order", hits)
	}

	// The ray is tried as it is, and moved by the margin in eight directions.
	exact := oracle.NewRay(r)
	tries := [][]oracle.Hit{scene.Hits(exact)}
	for i := range 8 {
		by, moved := r2.Rotate(r2.Vec{X: margin}, float64(i)*math.Pi/4, r2.Vec{}), exact
		moved.From, moved.To = r2.Add(exact.From, by), r2.Add(exact.To, by)
		tries = append(tries, scene.Hits(moved))
	}
	for i := range scene {
		c := &scene[i]
		var want []oracle.Hit
		for _, try := range tries {
			if j := slices.IndexFunc(try, func(h oracle.Hit) bool { return h.Collider == c }); j >= 0 {
				want = append(want, try[j])
			}
		}
		got := hitOn(hits, c.Handle)
		touched := slices.ContainsFunc(tries[0], func(h oracle.Hit) bool { return h.Collider == c })
		// Without radii or motion, points of the lattice leave nothing to rounding.
		certain := len(want) == len(tries) || lattice && r.Radius == 0 && c.Radius == 0 && c.Motion == r2.Vec{} && !c.Body
		switch {
		case certain && touched != (got != nil):
			return fmt.Errorf("%+v: got %+v, want %+v", *c, got, want)
		case got == nil:
		case got.Body != c.Body || got.Link != c.Link || !strings.EqualFold(s.MaterialName(got.Material), cmp.Or(c.Material, "default")):
			return fmt.Errorf("%+v is described as %+v", *c, got)
		case !plausible(exact, c, got, margin) || len(want) == len(tries) && !among(got, want, margin/r2.Norm(relative(exact, c))):
			return fmt.Errorf("%+v: got %+v, want %+v", *c, got, want)
		case len(want) == 0 && len(oracle.Scene{*c}.Hits(widened(exact, margin, scene))) == 0:
			return fmt.Errorf("%+v: got %+v, want no hit", *c, got)
		}
	}
	return nil
}

func widened(r oracle.Ray, by float64, scene oracle.Scene) oracle.Ray {
	r.Radius += by
	if ignored := scene.Find(r.Ignore); ignored != nil {
		r.Ignore = ignored.Whole
	}
	return r
}

func hitOn(hits []spatial.Hit, h spatial.Handle) *spatial.Hit {
	if i := slices.IndexFunc(hits, func(hit spatial.Hit) bool { return hit.Collider == h }); i >= 0 {
		return &hits[i]
	}
	return nil
}

// relative returns the ray's displacement as the collider sees it.
func relative(r oracle.Ray, c *oracle.Collider) r2.Vec {
	return r2.Sub(r2.Sub(r.To, r.From), r2.Scale(r.Since-r.Until, c.Motion))
}

// plausible reports whether the ray touches the collider at the hit, with a normal that faces it.
func plausible(r oracle.Ray, c *oracle.Collider, hit *spatial.Hit, margin float64) bool {
	way, normal := relative(r, c), oracle.Vec(hit.Normal)
	at := r2.Add(r2.Add(r.From, r2.Scale(r.Since, c.Motion)), r2.Scale(float64(hit.T), way))
	if !(hit.T >= 0 && hit.T <= 1) || r2.Norm(r2.Sub(at, c.Closest(at))) > r.Radius+margin {
		return false
	}
	if hit.Inside {
		return hit.T == 0 && normal == r2.Vec{}
	}
	return math.Abs(r2.Norm(normal)-1) < 1e-6 && r2.Dot(normal, way) <= margin
}

// among reports whether a hit is no later than all the oracle's, and has a normal in their range.
func among(got *spatial.Hit, want []oracle.Hit, margin float64) bool {
	latest, normals := 0.0, []r2.Vec{}
	for _, h := range want {
		latest, normals = max(latest, h.T), append(normals, h.Normal)
	}
	spread := 1e-3
	for _, n := range normals {
		spread = max(spread, 1e-3+2*r2.Norm(r2.Sub(n, normals[0])))
	}
	early := float64(got.T) < want[0].T-margin // it grazed another part
	return float64(got.T) <= latest+margin && (early || r2.Norm(r2.Sub(oracle.Vec(got.Normal), normals[0])) <= spread)
}

func examineSurroundings(d *dice.Dice, s *spatial.Space, scene oracle.Scene, margin float64) error {
	shape, filter := dice.Pick(d, d.Shape(d.Point()), d.Shape(d.Point()), spatial.Point(d.Point())), d.Filter()
	area := oracle.NewShape(shape, vec{})
	got, may := must(s.AppendOverlaps(nil, shape, filter)), scene.Overlaps(area, filter, margin)
	for _, c := range scene {
		if slices.Contains(got, c.Handle) && !slices.Contains(may, c.Handle) {
			return fmt.Errorf("%+v does not overlap %+v", area, c)
		}
		if slices.Contains(may, c.Handle) && !slices.Contains(got, c.Handle) && surelyOverlap(area, c.Shape, margin) {
			return fmt.Errorf("%+v overlaps %+v", area, c)
		}
	}

	r := spatial.Ray{From: d.Point(), To: d.Point(), Filter: filter}
	blocked := slices.ContainsFunc(must(s.AppendHits(nil, r)), func(h spatial.Hit) bool { return !h.Body })
	if must(s.Visible(r.From, r.To, filter)) == blocked {
		return fmt.Errorf("%+v: visible is %t", r, blocked)
	}

	for _, c := range scene[:min(len(scene), 4)] {
		point, _, err := s.Closest(c.Handle, r.From)
		at, from := oracle.Vec(point), oracle.Vec(r.From)
		if err != nil || r2.Norm(r2.Sub(at, c.Closest(at))) > margin || r2.Norm(r2.Sub(at, from)) > r2.Norm(r2.Sub(c.Closest(from), from))+margin {
			return fmt.Errorf("the closest point of %+v to %v is not %v", c, from, point)
		}
	}
	return nil
}

func surelyOverlap(a, b oracle.Shape, margin float64) bool {
	for _, by := range []r2.Vec{{X: margin}, {X: -margin}, {Y: margin}, {Y: -margin}} {
		moved := oracle.Shape{Radius: a.Radius}
		for _, p := range a.Points {
			moved.Points = append(moved.Points, r2.Add(p, by))
		}
		if moved.Gap(b) > 0 {
			return false
		}
	}
	return true
}
