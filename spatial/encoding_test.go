package spatial_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// storied returns a small space that uses every part of the encoding.
func storied() *spatial.Space {
	s, handles := spaceOf(spatial.Segment(v(1, 0), v(1, 4)), spatial.Circle(v(3, 2), 1), spatial.Polygon(v(5, 0), v(7, 0), v(6, 3), v(7, 6), v(5, 6)))
	s.KeepHistory(2)
	part := must(s.Add(spatial.Collider{Shape: spatial.Capsule(v(3, 3), v(4, 4), 0.5), PartOf: handles[1], Material: "flesh"}))
	must(s.Add(spatial.Collider{Shape: spatial.Box(v(8, 0), v(9, 9)), Link: true, ToFloor: 1, Velocity: v(1, 0)}))
	s.EndTick()
	check(s.Move(part, v(1, 1)))
	s.BeginTick(0.5)
	s.EndTick()
	check(s.Remove(handles[0]))
	check(s.Reshape(part, spatial.Circle(v(3, 4), 1)))
	return s
}

// turning adds to [storied] all that version 2 of the encoding did.
func turning() *spatial.Space {
	s := storied()
	door := must(s.Add(spatial.Collider{Shape: spatial.Segment(v(0, 0), v(2, 0)), Position: v(4, 1), Angle: 30, Top: 1}))
	must(s.Add(spatial.Collider{Shape: spatial.Box(v(0, 0), v(3, 3)), Sensor: true, Spin: 90}))
	s.BeginTick(0.5)
	s.EndTick()
	check(s.Turn(door, 60))
	check(s.SetTop(door, 2))
	return s
}

func TestEmptySpaceHasOneEncoding(t *testing.T) {
	var fresh, decoded spatial.Space
	if check(decoded.UnmarshalBinary(encode(&fresh))); !bytes.Equal(encode(&decoded), encode(&fresh)) {
		t.Errorf("%x became %x", encode(&fresh), encode(&decoded))
	}
}

func TestDecodedSpaceMovesItsBodiesInTheSameOrder(t *testing.T) {
	s, handles := spaceOf(spatial.Circle(vec{}, 1), spatial.Circle(vec{}, 1))
	check(s.SetVelocity(handles[1], v(1, 0)))
	check(s.SetVelocity(handles[0], v(1, 0)))
	s.EndTick()
	var decoded spatial.Space
	check(decoded.UnmarshalBinary(encode(s)))
	s.BeginTick(1)
	if decoded.BeginTick(1); !bytes.Equal(encode(s), encode(&decoded)) {
		t.Error("the two spaces have drifted apart")
	}
}

// useDecoded decodes data into a space that is in use, and if that succeeds uses all of it.
func useDecoded(t *testing.T, data []byte) {
	s := storied()
	if before := encode(s); s.UnmarshalBinary(data) != nil {
		if !bytes.Equal(encode(s), before) {
			t.Fatalf("refusing %x changed the space", data)
		}
		return
	}
	q := newSurvey()
	q.rays.Floor = []layers.Floor{0, 1}
	query := func() {
		q.run(s)
		for _, hit := range q.hits {
			if !s.Has(hit.Collider) {
				t.Fatalf("a hit on %v, which is not in %x", hit.Collider, data)
			}
		}
	}
	for range 2 {
		query()
		for range s.Past(spatial.MaxHistory) {
			query()
		}
		then := must(s.At(-float32(s.History()) / 3))
		must(then.AppendHits(nil, spatial.Ray{From: v(-1, 2), To: v(12, 1), Height: 1.5, Sensors: true}))
		s.BeginTick(0.5)
		s.EndTick()
		s.AppendEdits(nil)
		must(s.Add(spatial.Collider{Shape: spatial.Circle(v(2, 2), 1), Material: "new"}))
	}
	if err := new(spatial.Space).UnmarshalBinary(encode(s)); err != nil {
		t.Fatalf("%v, on saving again what was accepted: %x", err, data)
	}
	for h := range s.All() {
		check(s.Remove(h))
	}
	if s.Len() != 0 {
		t.Fatalf("%x: %d colliders cannot be removed", data, s.Len())
	}
}

func TestEveryDamagedByteIsRefusedOrHarmless(t *testing.T) {
	whole := encode(storied())
	stride := 1
	if testing.Short() {
		stride = 13
	}
	for i := 0; i < len(whole); i += stride {
		if storied().UnmarshalBinary(whole[:i]) == nil {
			t.Fatalf("the first %d of %d bytes were accepted", i, len(whole))
		}
		for _, b := range []byte{0, 1, 2, 3, 4, 5, whole[i] ^ 1, 0x7f} {
			damaged := slices.Clone(whole)
			damaged[i] = b
			useDecoded(t, damaged)
		}
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	f.Add(encode(storied()))
	f.Add(encode(turning()))
	f.Add(storedSpace())
	f.Add(encode(&spatial.Space{}))
	fuzzing.Run(f, useDecoded)
}
