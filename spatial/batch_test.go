package spatial_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/salvo-sim/salvo/internal/testkit/dice"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func anywhere(d *dice.Dice) vec {
	const edge = spatial.MaxCoordinate
	return v(dice.Pick(d, -edge, edge, 0, edge*(2*d.Float32()-1)), dice.Pick(d, -edge, edge, 1e-30, edge*(2*d.Float32()-1)))
}

// nudged returns a point within two float32 values of p.
func nudged(d *dice.Dice, p vec) vec {
	for range d.IntN(3) {
		p = v(math.Nextafter32(p.X, dice.Pick(d, -32768, 32768, p.X)), math.Nextafter32(p.Y, dice.Pick(d, -32768, 32768, p.Y)))
	}
	return p
}

// awkwardCollider returns one that is plain, tiny, as large as the world, or so far away that the grid wraps.
func awkwardCollider(d *dice.Dice, wild bool) spatial.Collider {
	c, at := d.Collider(), d.Point()
	kind := d.IntN(40)
	if kind < 24 && d.Extras { // these shapes are not about a hinge
		c.Position, c.Angle, c.Spin = vec{}, 0, 0
		c.Shape = d.Shape(at)
	}
	switch {
	case kind < 4:
		c.Shape = dice.Pick(d, spatial.Segment(at, nudged(d, at)), spatial.Box(at, nudged(d, at)), spatial.Circle(at, 1e-20))
	case kind < 20:
		c = spatial.Collider{Shape: dice.Pick(d, spatial.Box, spatial.Segment)(at, at.Add(d.Offset(0.125))), Mask: c.Mask, ID: c.ID % 4}
	case kind < 22 && wild:
		c.Shape, c.Position, c.Velocity = dice.Pick(d, spatial.Segment(anywhere(d), at), spatial.Segment(anywhere(d), anywhere(d)), spatial.Box(anywhere(d), at)), vec{}, vec{}
	case kind < 24 && wild:
		c.Shape = d.Shape(anywhere(d).Scale(0.5))
	}
	return c
}

// awkwardRay returns one that starts, ends or passes at or next to the points of a collider.
func awkwardRay(d *dice.Dice, s *spatial.Space, handles []spatial.Handle) spatial.Ray {
	r, c := d.Ray(handles), must(s.Collider(dice.Pick(d, handles...)))
	points := c.Shape.Rotate(vec{}, c.Angle).Translate(c.Position).AppendPoints(nil)
	a, b := dice.Pick(d, points...), dice.Pick(d, points...)
	switch d.IntN(10) {
	case 0:
		r.To = dice.Pick(d, a, a.Lerp(b, d.Float32()))
	case 1:
		r.From = dice.Pick(d, a, a.Lerp(b, d.Float32()))
	case 2, 3:
		r.To = r.From.Lerp(a, 2)
	case 4:
		r.From, r.To = a.Lerp(b, -1), a.Lerp(b, 2)
	case 5:
		r.From, r.To = v(a.X, r.From.Y), v(a.X, r.To.Y)
	case 6:
		r.From, r.To = dice.Pick(d, r.From, anywhere(d)), anywhere(d)
	case 7:
		r.From, r.To = a, a
	case 8:
		r.Radius = dice.Pick(d, 1e-30, d.Size/2, spatial.MaxCoordinate)
	}
	if r.From, r.To = nudged(d, r.From), nudged(d, r.To); r.Validate() != nil {
		return d.Ray(handles)
	}
	return r
}

func TestCasterGivesTheBitsOfCast(t *testing.T) {
	all := newCasters()
	dice.Check(t, []float32{0x1p-10, 1, 64, 4096}, func(t *rapid.T, d *dice.Dice) {
		var s spatial.Space
		var handles []spatial.Handle
		wild := d.OneIn(2)
		d.Extras = d.OneIn(2)
		for range d.Times("colliders", 1, 30) {
			for range dice.Pick(d, 1, 1, 20) {
				handles = append(handles, must(s.Add(awkwardCollider(d, wild))))
			}
		}
		s.BeginTick(1.0 / 16)
		for range d.Times("batches", 1, 4) {
			rays := make([]spatial.Ray, dice.Pick(d, 1, 17, 100, 600))
			for i := range rays {
				rays[i] = awkwardRay(d, &s, handles)
			}
			batch := batchOf(d.Floor, rays...)
			if d.OneIn(2) { // as the systems cast
				batch.Filter, batch.Radius, batch.During = layers.Filter{All: layers.Projectile}, nil, nil
			}
			if err := all.matchCast(&s, batch); err != nil {
				t.Fatal(err)
			}
			for _, r := range rays[:min(len(rays), 50)] {
				if got, want := must(s.Cast(r)), s.CastWithoutIndex(r); got != want {
					t.Fatalf("%+v\nhits %+v\nbut without the index %+v\n%+v", r, got, want, must(s.Collider(want.Collider)))
				}
			}
		}
	})
}

func TestCasterRefusesBadRays(t *testing.T) {
	nan := float32(math.NaN())
	full, _ := spaceOf(spatial.Circle(v(5, 0), 1))
	for cause, spoil := range map[string]func(*spatial.Rays){
		"ray 700: ray start (NaN, 0) is not finite":  func(b *spatial.Rays) { b.From[700].X = nan },
		"ray 700: ray end (10, +Inf) is not finite":  func(b *spatial.Rays) { b.To[700].Y = float32(math.Inf(1)) },
		"ray 0: ray end (40000, 0) is beyond ±32768": func(b *spatial.Rays) { b.To[0].X = 40000 },
		"ray 3: floor 32":                 func(b *spatial.Rays) { b.Floor[3] = 32 },
		"ray 3: ray radius -1":            func(b *spatial.Rays) { b.Radius[3] = -1 },
		"ray 3: ray radius NaN":           func(b *spatial.Rays) { b.Radius[3] = nan },
		"ray 3: ray radius 40000":         func(b *spatial.Rays) { b.Radius[3] = 40000 },
		"ray 5: ray height -1":            func(b *spatial.Rays) { b.Height = make([]float32, 701); b.Height[5] = -1 },
		"701 rays has 2 rows of Filters":  func(b *spatial.Rays) { b.Filters = make([]layers.Filter, 2) },
		"ray 9: ray window":               func(b *spatial.Rays) { b.During[9].Until = 0.5 },
		"701 rays has 700 rows of Ignore": func(b *spatial.Rays) { b.Ignore = b.Ignore[1:] },
	} {
		rays := make([]spatial.Ray, 701)
		for i := range rays {
			rays[i].To = v(10, 0)
		}
		batch := batchOf(func() layers.Floor { return 0 }, rays...)
		spoil(batch)
		for kernel, caster := range newCasters() {
			for _, s := range []*spatial.Space{full, {}} {
				hits, err := caster.AppendFirstHits(nil, s, batch)
				if wantCause(t, err, cause); len(hits) > 0 {
					t.Errorf("%v: %d hits come with %q", kernel, len(hits), cause)
				}
			}
		}
	}
}

func TestAWallThatIsSetMovingIsABodyAtOnce(t *testing.T) {
	s, walls := spaceOf(spatial.Segment(v(5, -1), v(5, 1)))
	check(s.SetVelocity(walls[0], v(1, 0)))
	for _, noBodies := range []bool{false, true} {
		ray := spatial.Ray{To: v(9, 0), NoBodies: noBodies}
		if hit := must(s.Cast(ray)); hit.Body == noBodies {
			t.Errorf("with NoBodies %v: %+v", noBodies, hit)
		}
		if err := newCasters().matchCast(s, batchOf(func() layers.Floor { return 0 }, ray)); err != nil {
			t.Error(err)
		}
	}
}

func TestTheZeroCasterCasts(t *testing.T) {
	s, walls := spaceOf(spatial.Circle(v(5, 0), 1))
	var caster spatial.Caster
	rays := &spatial.Rays{From: []vec{{}}, To: []vec{v(8, 0)}, Floor: []layers.Floor{0}}
	if hits := must(caster.AppendFirstHits(nil, s, rays)); len(hits) != 1 || hits[0].Collider != walls[0] || hits[0].T != 0.5 {
		t.Errorf("hits %+v", hits)
	}
	_, err := caster.AppendFirstHits(nil, s, nil)
	wantCause(t, err, "nil")
}
