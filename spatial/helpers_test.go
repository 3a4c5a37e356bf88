package spatial_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

type vec = spatial.Vec

func v(x, y float32) vec { return spatial.V(x, y) }

// must returns its value, and panics if setting a test up has failed.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func spaceOf(shapes ...spatial.Shape) (*spatial.Space, []spatial.Handle) {
	var s spatial.Space
	var handles []spatial.Handle
	for i, shape := range shapes {
		handles = append(handles, must(s.Add(spatial.Collider{Shape: shape, ID: uint32(i)})))
	}
	return &s, handles
}

func near(a, b vec, tolerance float32) bool { return a.Sub(b).Len() <= tolerance }

func wantCause(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("error %v, want one that says %q", err, cause)
	}
}

func encode(s *spatial.Space) []byte { return must(s.MarshalBinary()) }

// wantUnchanged fails unless refused gives an error with the cause, and leaves s as it was.
func wantUnchanged(t *testing.T, s *spatial.Space, cause string, refused func() error) {
	t.Helper()
	before := encode(s)
	wantCause(t, refused(), cause)
	if !bytes.Equal(encode(s), before) {
		t.Errorf("the space was changed by an edit refused with %q", cause)
	}
}

// casters has one caster for each kernel.
type casters map[spatial.Kernel]*spatial.Caster

func newCasters() casters {
	all := casters{}
	for _, kernel := range spatial.Kernels() {
		all[kernel] = must(spatial.NewCaster(kernel))
	}
	return all
}

// batchOf returns the rays as a batch, with the classes of the first. Rays with no
// heights share its filter too; the others each keep their own.
func batchOf(floor func() layers.Floor, rays ...spatial.Ray) *spatial.Rays {
	b := &spatial.Rays{Filter: rays[0].Filter, Links: rays[0].Links, Sensors: rays[0].Sensors, NoBodies: rays[0].NoBodies}
	for _, r := range rays {
		b.From, b.To, b.Floor = append(b.From, r.From), append(b.To, r.To), append(b.Floor, floor())
		b.Radius, b.Ignore, b.During = append(b.Radius, r.Radius), append(b.Ignore, r.Ignore), append(b.During, r.During)
		b.Height, b.Filters = append(b.Height, r.Height), append(b.Filters, r.Filter)
	}
	if !slices.ContainsFunc(b.Height, func(height float32) bool { return height != 0 }) {
		b.Height, b.Filters = nil, nil
	}
	return b
}

// matchCast reports an error unless every kernel gives the very bits that Cast does.
func (all casters) matchCast(s *spatial.Space, rays *spatial.Rays) error {
	return all.match(s, rays, func(c *spatial.Caster) ([]spatial.RayHit, error) { return c.AppendFirstHits(nil, s, rays) })
}

// queries are what a space and a view of one both answer.
type queries interface {
	Cast(spatial.Ray) (spatial.Hit, error)
	AppendHits([]spatial.Hit, spatial.Ray) ([]spatial.Hit, error)
	AppendCrossings([]spatial.Crossing, spatial.Ray) ([]spatial.Crossing, error)
	AppendOverlaps([]spatial.Handle, spatial.Shape, layers.Filter) ([]spatial.Handle, error)
	Visible(from, to vec, filter layers.Filter) (bool, error)
	Closest(spatial.Handle, vec) (point, normal vec, err error)
}

func (all casters) match(s queries, rays *spatial.Rays, cast func(*spatial.Caster) ([]spatial.RayHit, error)) error {
	var want []spatial.RayHit
	for i := range rays.From {
		if hit := must(s.Cast(rays.Ray(i))); hit.Collider != 0 {
			want = append(want, spatial.RayHit{Ray: i, Hit: hit})
		}
	}
	bits := func(h spatial.Hit) [3]uint32 {
		return [...]uint32{math.Float32bits(h.T), math.Float32bits(h.Normal.X), math.Float32bits(h.Normal.Y)}
	}
	for kernel, caster := range all {
		got := must(cast(caster))
		for i := range rays.From {
			if a, b := hitOfRay(got, i), hitOfRay(want, i); a != b || bits(a) != bits(b) {
				return fmt.Errorf("%v: %+v\nhits %+v\nbut Cast gives %+v", kernel, rays.Ray(i), a, b)
			}
		}
	}
	return nil
}

func hitOfRay(hits []spatial.RayHit, ray int) spatial.Hit {
	if i, ok := slices.BinarySearchFunc(hits, ray, func(h spatial.RayHit, ray int) int { return h.Ray - ray }); ok {
		return hits[i].Hit
	}
	return spatial.Hit{}
}
