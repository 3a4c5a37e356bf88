package bitpack

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
)

func TestNumbersSurviveTheWire(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		order, lead := 1+rng.IntN(32), rng.IntN(8)
		v := []uint64{math.MaxUint64, rng.Uint64() >> rng.IntN(64)}[min(rng.IntN(9), 1)]
		var w Coder
		w.Bits(0, lead)
		w.Golomb(v, order, v)
		for most, ok := range map[uint64]bool{v: true, v - 1: v == 0} {
			r := Reader(w.Data, w.Version)
			r.Bits(0, lead)
			if got := r.Golomb(0, order, most); (r.Finish() == nil) != ok || ok && got != v {
				t.Fatalf("%d of order %d, up to %d: %d, %v", v, order, most, got, r.Err)
			}
		}
	}
}

func TestExtension(t *testing.T) {
	for _, c := range []struct {
		version Version
		used    bool
		bits    int
		lacking bool
	}{
		{Version1, false, 0, false},
		{Version1, true, 0, true},
		{Version2, false, 1, false},
		{Version2, true, 1, false},
	} {
		w := Coder{Version: c.version}
		follows := w.Extension(c.used, "jetpacks")
		err, lacking := errors.AsType[*VersionError](w.Err)
		if w.At != c.bits || lacking != c.lacking || lacking && err.Feature != "jetpacks" {
			t.Errorf("%+v: %d bits, and %v", c, w.At, w.Err)
		}
		if r := Reader(w.Data, c.version); r.Extension(false, "jetpacks") != follows || r.Finish() != nil {
			t.Errorf("%+v: it is not read as it was written: %v", c, r.Err)
		}
	}
}
