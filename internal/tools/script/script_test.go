package script

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo/internal/testkit/fuzzing"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

func TestRaysEndWhereTheExactSumRounds(t *testing.T) {
	const text = "x,y,dx,dy,floor,radius,want_id,want_t\n1000.1,2,-1000,3,4,0.5,7,n/a\n"
	got, err := ReadRays("rays.csv", strings.NewReader(text), func(w string) { t.Error(w) })
	want := []Ray{{From: spatial.V(1000.1, 2), To: spatial.V(0.1, 5), Floor: 4, Radius: 0.5}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestShots(t *testing.T) {
	const text = "tick,kind,x,y,dx,dy,floor,owner\n,rifle,1,2,0,1e6,,\n\n18446744073709551615,9mm,0,0,-1,0,3,0\n"
	got, err := ReadShots("shots.csv", strings.NewReader(text), nil)
	want := []Shot{
		{Line: 2, Kind: "rifle", From: spatial.V(1, 2), Dir: spatial.V(0, 1e6)},
		{Line: 4, Tick: 1<<64 - 1, Kind: "9mm", Dir: spatial.V(-1, 0), Floor: 3, HasOwner: true},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

// The file stands for those that users keep. Never edit it: give a new column a new file.
func TestFrozenShots(t *testing.T) {
	text, err := os.ReadFile("testdata/shots-v2.csv")
	if err != nil {
		t.Fatal(err)
	}
	got, err := ReadShots("shots.csv", bytes.NewReader(text), func(w string) { t.Error(w) })
	want := []Shot{
		{
			Line: 2, Tick: 3, Kind: "thrown", From: spatial.V(1, 2), Dir: spatial.V(4, -5), Floor: 6, Owner: 7, HasOwner: true,
			Ignore: "red|red shield", Height: 1.5, Climb: -2.25,
		},
		{Line: 3, Kind: "rifle", Dir: spatial.V(1, 0)},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestBadRays(t *testing.T) {
	const text = "x,y,dx,dy,floor,radius\n0,4e4,1,1\n0,0,1,4e4\n0,0,4e4,1\n0,0,1,1,32,-1\n"
	const want = `r: line 2, column y: (0, 40000) is beyond ±32768
r: line 3, column dy: the ray's end (1, 40000) is beyond ±32768
r: line 4, column dx: the ray's end (40000, 1) is beyond ±32768
r: line 5, column floor: floor 32 is outside 0 to 31
r: line 5, column radius: -1 is outside 0 to 32768`
	if _, err := ReadRays("r", strings.NewReader(text), nil); err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestBadShots(t *testing.T) {
	const text = "kind,x,y,dx,dy,tick\nrifle,0,0,0,0\n,0,0,0,up,-1\n"
	const want = `s: line 2, column dx: the direction is zero: set dx or dy
s: line 3, column kind: needs a value
s: line 3, column dy: "up" is not a number
s: line 3, column tick: "-1" is negative`
	if _, err := ReadShots("s", strings.NewReader(text), nil); err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func BenchmarkTowerRays(b *testing.B) {
	data, err := os.ReadFile("../../../../shared/scenes/tower/rays-rifle.csv")
	if err != nil {
		b.Skip("the tower scene is not beside this checkout:", err)
	}
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if rays, err := ReadRays("rays", bytes.NewReader(data), nil); len(rays) != 50_000 {
			b.Fatalf("read %d rays: %v", len(rays), err)
		}
	}
}

func FuzzRaysAndShots(f *testing.F) {
	f.Add("tick,kind,x,y,dx,dy,floor,radius,owner\n3,rifle,1000.1,-2,31000,1e-3,4,0.5,7\n,9mm,0,0,0,-1,,,")
	f.Add("kind,x,y,dx,dy,ignore,height,climb\nthrown,1,2,3,4,red|blue,1.5,-2")
	fuzzing.Run(f, func(t *testing.T, text string) {
		if rays, err := ReadRays("r", strings.NewReader(text), nil); err == nil {
			caster, err := spatial.NewCaster(spatial.Portable)
			if err == nil {
				_, err = caster.AppendFirstHits(nil, new(spatial.Space), Batch(rays, layers.Projectile))
			}
			if err != nil {
				t.Fatalf("accepted %v, which cannot be cast: %v", rays, err)
			}
		}
		shots, _ := ReadShots("s", strings.NewReader(text), nil)
		for _, s := range shots {
			if s.Kind == "" || s.From.Validate() != nil || s.Dir == (spatial.Vec{}) || s.Floor.Validate() != nil {
				t.Fatalf("accepted %+v", s)
			}
		}
	})
}
