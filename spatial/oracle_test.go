package spatial_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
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
		d.Extras = d.OneIn(2)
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
			case 3:
				if err := examineViews(d, m); err != nil {
					t.Fatal(err)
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
	rays, err := examineQueries(d, s, s.MaterialName, scene)
	return errors.Join(err, all.matchCast(s, rays))
}

// examineViews examines the space at several times at once, each in a goroutine of its own.
func examineViews(d *dice.Dice, m *mirror) error {
	var wait sync.WaitGroup
	problems := make([]error, 4)
	for i := range problems {
		ago, time := d.IntN(m.space.History()+1), dice.Pick(d, 0, 0.25, float32(d.IntN(1024))/1024)
		swept, own := m.scene(), *d
		if ago > 0 {
			swept = m.past[len(m.past)-ago]
		}
		own.Rand = rand.New(rand.NewPCG(d.Uint64(), 0))
		wait.Go(func() {
			if err := examineView(&own, m.space, swept, ago, time); err != nil {
				problems[i] = fmt.Errorf("at %g of %d ticks ago: %w", time, ago, err)
			}
		})
	}
	wait.Wait()
	return errors.Join(problems...)
}

func examineView(d *dice.Dice, s *spatial.Space, swept oracle.Scene, ago int, time float32) error {
	view, scene := must(s.At(time-float32(ago))), make(oracle.Scene, len(swept))
	for i := range swept {
		scene[i] = swept[i].At(float64(time))
		want, got := &scene[i], must(view.Collider(swept[i].Handle))
		placed := oracle.NewCollider(want.Handle, &got)
		if r2.Norm(r2.Sub(placed.Points[0], want.Points[0])) > marginOf(d) || placed.Top != want.Top || placed.User != want.User {
			return fmt.Errorf("%+v is given as %+v", *want, got)
		}
	}
	d.Lattice = false // what is on its way is off the lattice
	rays, err := examineQueries(d, view, s.MaterialName, scene)
	return errors.Join(err, newCasters().match(view, rays, func(c *spatial.Caster) ([]spatial.RayHit, error) { return view.AppendFirstHits(nil, c, rays) }))
}

// marginOf covers rounding, and the skin of what moves.
func marginOf(d *dice.Dice) float64 {
	return 12 * oracle.Spacing(oracle.Vec(d.Centre), r2.Vec{X: 2 * float64(d.Size)})
}

// examineQueries puts single questions, and returns the rays among them as a batch.
func examineQueries(d *dice.Dice, s queries, name func(spatial.MaterialID) string, scene oracle.Scene) (*spatial.Rays, error) {
	handles, margin := handlesOf(scene), marginOf(d)
	var problems []error
	rays := make([]spatial.Ray, 8)
	for i := range rays {
		rays[i] = d.Ray(handles)
		if err := examineRay(s, name, scene, rays[i], margin, d.Lattice); err != nil {
			problems = append(problems, fmt.Errorf("%+v: %w", rays[i], err))
		}
	}
	return batchOf(d.Floor, rays...), cmp.Or(append(problems, examineSurroundings(d, s, scene, margin))...)
}

func examineRay(s queries, name func(spatial.MaterialID) string, scene oracle.Scene, r spatial.Ray, margin float64, lattice bool) error {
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
		certain := len(want) == len(tries) || lattice && r.Radius == 0 && c.Radius == 0 && c.Motion == r2.Vec{} && c.Turn == 0 && c.Angle == 0 && !c.Body
		switch {
		case certain && touched != (got != nil):
			return fmt.Errorf("%+v: got %+v, want %+v", *c, got, want)
		case got == nil:
		case got.Body != c.Body || got.Link != c.Link || got.Sensor != c.Sensor || !strings.EqualFold(name(got.Material), cmp.Or(c.Material, "default")):
			return fmt.Errorf("%+v is described as %+v", *c, got)
		case !plausible(exact, c, got, margin) || len(want) == len(tries) && !among(got, want, margin/r2.Norm(relative(exact, c, got.T))):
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

// along returns where and when in the tick the ray is at a fraction.
func along(r oracle.Ray, t float32) (at r2.Vec, time float64) {
	return r2.Add(r.From, r2.Scale(float64(t), r2.Sub(r.To, r.From))), 1 - r.Since + float64(t)*(r.Since-r.Until)
}

// relative returns the ray's displacement as the collider sees it at a fraction.
func relative(r oracle.Ray, c *oracle.Collider, t float32) r2.Vec {
	return r2.Sub(r2.Sub(r.To, r.From), r2.Scale(r.Since-r.Until, c.Pace(along(r, t))))
}

// plausible reports whether the ray touches the collider at the hit, with a normal that faces it.
func plausible(r oracle.Ray, c *oracle.Collider, hit *spatial.Hit, margin float64) bool {
	way, normal := relative(r, c, hit.T), oracle.Vec(hit.Normal)
	at := c.Seen(along(r, hit.T))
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

func examineSurroundings(d *dice.Dice, s queries, scene oracle.Scene, margin float64) error {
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
