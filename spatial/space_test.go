package spatial_test

import (
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func errorOf[T any](_ T, err error) error { return err }

func TestRefusedEditsChangeNothing(t *testing.T) {
	nan, ball := float32(math.NaN()), spatial.Circle(vec{}, 1)
	s, handles := spaceOf(ball, ball)
	s.KeepHistory(2)
	h, stale := handles[0], handles[1]
	check(s.Remove(stale))
	must(s.Add(spatial.Collider{Shape: spatial.Circle(v(100, 0), 1), PartOf: h})) // in the stale handle's slot

	for cause, c := range map[string]spatial.Collider{
		"no shape":           {},
		"not finite":         {Shape: spatial.Segment(v(nan, 0), vec{})},
		"radius 0":           {Shape: spatial.Circle(vec{}, 0)},
		"has 2 points":       {Shape: spatial.Polygon(vec{}, v(1, 1))},
		"has 4097 points":    {Shape: spatial.Polygon(make([]vec, spatial.MaxPolygonPoints+1)...)},
		"beyond ±32768":      {Shape: ball, Position: v(32767.5, 0)},
		"velocity":           {Shape: ball, Velocity: v(0, nan)},
		"no floor":           {Shape: ball, Mask: layers.Solid},
		"link to floor 32":   {Shape: ball, Link: true, ToFloor: 32},
		"stale handle":       {Shape: ball, PartOf: stale},
		"longer than 256 by": {Shape: ball, Material: string(make([]byte, 257))},
	} {
		wantUnchanged(t, s, cause, func() error { return errorOf(s.Add(c)) })
		wantUnchanged(t, s, "collider 2 of 2", func() error { return errorOf(s.AddAll([]spatial.Collider{{Shape: ball, Material: "new"}, c})) })
	}
	parts := slices.Repeat([]spatial.Collider{{Shape: ball, PartOf: h}}, spatial.MaxHitboxes-1)
	for cause, edit := range map[string]func() error{
		"at most 256 hitboxes": func() error { return errorOf(s.AddAll(parts)) },
		"beyond ±32768":        func() error { return s.Move(h, v(32700, 0)) }, // only its second hitbox would be
		"not finite":           func() error { return s.Teleport(h, v(nan, 0)) },
		"no shape":             func() error { return s.Reshape(h, spatial.Shape{}) },
		"no floor":             func() error { return s.SetMask(h, layers.Solid) },
		"floor 32":             func() error { return s.SetFloor(h, 32) },
		"velocity":             func() error { return s.SetVelocity(h, v(nan, 0)) },
		"cut short":            func() error { return s.UnmarshalBinary(encode(s)[:20]) },
	} {
		wantUnchanged(t, s, cause, edit)
	}
	for _, h := range []spatial.Handle{stale, 0, math.MaxUint64} {
		_, _, closest := s.Closest(h, vec{})
		for i, err := range []error{
			s.Move(h, vec{}), s.Teleport(h, vec{}), s.Reshape(h, ball), s.SetMask(h, 1), s.SetFloor(h, 0),
			s.SetVelocity(h, vec{}), s.Remove(h), errorOf(s.Collider(h)), closest,
		} {
			if !errors.Is(err, spatial.ErrStale) {
				t.Errorf("call %d with %v: %v, want ErrStale", i, h, err)
			}
		}
	}
}

func TestQueriesRefuseBadInput(t *testing.T) {
	s, handles := spaceOf(spatial.Circle(vec{}, 1))
	r := spatial.Ray{To: v(0, 40000)}
	_, _, closest := s.Closest(handles[0], r.To)
	for _, err := range []error{
		errorOf(s.Cast(r)), errorOf(s.AppendHits(nil, r)), errorOf(s.AppendCrossings(nil, r)), errorOf(s.Slide(r)),
		errorOf(s.Visible(r.From, r.To, r.Filter)), errorOf(s.AppendOverlaps(nil, spatial.Point(r.To), r.Filter)), closest,
	} {
		wantCause(t, err, "(0, 40000) is beyond ±32768")
	}
}

func TestClosestVertexIsExact(t *testing.T) {
	s, handles := spaceOf(spatial.Box(v(-1, -4), v(0, -3)))
	for i := range 100 {
		from := v(0.4, -2.6+float32(i)/7)
		if point, normal, _ := s.Closest(handles[0], from); point != v(0, -3) || !near(normal, from.Sub(point).Unit(), 1e-6) {
			t.Fatalf("from %v: %v with normal %v", from, point, normal)
		}
	}
}

func TestClearLeavesHandlesStale(t *testing.T) {
	s, handles := spaceOf(spatial.Circle(vec{}, 1))
	s.Clear()
	hit := must(s.Cast(spatial.Ray{}))
	if fresh := must(s.Add(spatial.Collider{Shape: spatial.Circle(vec{}, 1)})); hit.Collider != 0 || s.Has(handles[0]) || !s.Has(fresh) {
		t.Errorf("after Clear: hit %+v, old handle %v, new %v", hit, handles[0], fresh)
	}
}

func TestEditsOfTheLastTick(t *testing.T) {
	ball := spatial.Circle(vec{}, 1)
	s, handles := spaceOf(ball, ball, ball)
	s.KeepHistory(1)
	s.EndTick()
	check(s.Move(handles[2], v(1, 0)))
	check(s.Remove(handles[0]))
	added := must(s.Add(spatial.Collider{Shape: ball}))
	s.EndTick()
	if got, want := s.AppendEdits(nil), []spatial.Handle{handles[2], handles[0], added}; !slices.Equal(got, want) {
		t.Errorf("edits %v, want %v", got, want)
	}
}

func TestRewindBetweenTicks(t *testing.T) {
	s, handles := spaceOf(spatial.Circle(v(10, 0), 0.2))
	s.KeepHistory(4)
	check(s.Move(handles[0], v(0, 0.5)))
	s.EndTick()
	check(s.Remove(handles[0]))
	s.EndTick()
	var got []float32
	for range s.Past(2) {
		for _, when := range []float32{1, 0.5, 0} {
			r := spatial.Ray{From: v(0, 0.25), To: v(20, 0.25), During: spatial.Window{Since: when, Until: when}}
			got = append(got, r.At(must(s.Cast(r)).T).X)
		}
	}
	if want := []float32{0, 9.8, 0, 0, 0, 0}; !slices.EqualFunc(got, want, func(a, b float32) bool { return near(v(a, 0), v(b, 0), 1e-5) }) {
		t.Errorf("hits at x %v, want %v", got, want)
	}
}

// A survey puts every kind of query to a space, reusing its memory.
type survey struct {
	caster    *spatial.Caster
	rays      *spatial.Rays
	firsts    []spatial.RayHit
	hits      []spatial.Hit
	crossings []spatial.Crossing
	overlaps  []spatial.Handle
}

func newSurvey() *survey {
	r := spatial.Ray{From: v(-1, 0.3), To: v(12, 7), Radius: 0.1}
	return &survey{caster: must(spatial.NewCaster(spatial.Auto)), rays: batchOf(func() layers.Floor { return 9 }, r, r)}
}

func (q *survey) run(s *spatial.Space) (found [4]int) {
	r := q.rays.Ray(0)
	must(s.Cast(r))
	must(s.Slide(r))
	must(s.Visible(r.From, r.To, r.Filter))
	q.firsts = must(q.caster.AppendFirstHits(q.firsts[:0], s, q.rays))
	q.hits = must(s.AppendHits(q.hits[:0], r))
	q.crossings = must(s.AppendCrossings(q.crossings[:0], r))
	q.overlaps = must(s.AppendOverlaps(q.overlaps[:0], spatial.Box(r.From, r.To), r.Filter))
	return [...]int{len(q.firsts), len(q.hits), len(q.crossings), len(q.overlaps)}
}

func TestQueriesRunConcurrently(t *testing.T) {
	want := newSurvey().run(filled(vec{}, 1))
	s, empty := filled(vec{}, 1), &spatial.Space{}
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			q := newSurvey()
			for range 20 {
				if got := q.run(s); got != want || slices.Contains(got[:], 0) || q.run(empty) != [4]int{} || len(encode(s)) == 0 {
					t.Errorf("found %v, want %v", got, want)
				}
			}
		})
	}
	all.Wait()
}

func TestHitboxesAreThoseOfTheBody(t *testing.T) {
	var s spatial.Space
	ball := spatial.Circle(vec{}, 1)
	torso := must(s.Add(spatial.Collider{Shape: ball, Top: 1.5}))
	wall := must(s.Add(spatial.Collider{Shape: ball}))
	head := must(s.Add(spatial.Collider{Shape: ball, Top: 1.8, PartOf: torso}))
	arm := must(s.Add(spatial.Collider{Shape: ball, PartOf: head}))
	gone := must(s.Add(spatial.Collider{Shape: ball, PartOf: torso}))
	check(s.Remove(gone))

	body := []spatial.Handle{torso, head, arm}
	for h, want := range map[spatial.Handle][]spatial.Handle{torso: body, arm: body, wall: {wall}, gone: nil, 0: nil} {
		got := slices.Collect(s.Hitboxes(h))
		if !slices.Equal(slices.Sorted(slices.Values(got)), want) || len(got) > 0 && got[0] != want[0] {
			t.Errorf("%v has the hitboxes %v, want %v", h, got, want)
		}
	}

	check(s.SetTop(torso, 0.7))
	if top := must(s.Collider(head)).Top; top != 1.8 {
		t.Errorf("the torso's top has made the head's %g", top)
	}
	for h := range s.Hitboxes(arm) {
		check(s.Remove(h)) // the first takes the others with it, which must end the loop
	}
}

func TestSteadyEditsAndQueriesAllocateNothing(t *testing.T) {
	s, q, mask := filled(vec{}, 1), newSurvey(), layers.On(9)|layers.Solid
	s.KeepHistory(3)
	body := must(s.Add(spatial.Collider{Shape: spatial.Circle(vec{}, 0.4), Mask: mask}))
	var x float32
	tick := func() {
		x = float32(int(x+1) % 12)
		wall := must(s.Add(spatial.Collider{Shape: spatial.Box(v(x, 0), v(x+1, 9)), Mask: mask, Material: "Wood"}))
		must(s.Add(spatial.Collider{Shape: spatial.Circle(v(x, 1), 0.2), Mask: mask, PartOf: wall}))
		check(errors.Join(s.Move(body, v(x, 3)), s.Reshape(body, spatial.Capsule(vec{}, v(1, x), 0.3)), s.SetMask(body, mask), s.SetVelocity(wall, v(1, 0))))
		s.BeginTick(0.1)
		q.run(s)
		s.EndTick()
		for range s.Past(2) {
			q.run(s)
		}
		check(s.Remove(wall))
	}
	for range 60 {
		tick()
	}
	if n := testing.AllocsPerRun(24, tick); n > 0 {
		t.Errorf("%g allocations a tick", n)
	}
}
