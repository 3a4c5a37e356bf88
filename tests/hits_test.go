package tests

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A scenario is one shot at some colliders, which get the IDs 1, 2 and so on.
// Where rounding decides which of two is met, both are given the same.
type scenario struct {
	name      string
	kind      func(k *salvo.Kind) // changes a default kind of speed 600
	materials []salvo.Material
	colliders []spatial.Collider
	shot      salvo.Shot // Dir is +x unless set
	owner     int        // a collider's ID
	want      string     // as tell gives it
}

func material(name string, cost, perMetre float32) salvo.Material {
	return salvo.Material{Name: name, Cost: cost, CostPerMetre: perMetre, Bounce: true}
}

func piercing(penetration float32) func(*salvo.Kind) {
	return func(k *salvo.Kind) { k.Penetration, k.Range = penetration, 20 }
}

func bouncing(bounces int, length float32) func(*salvo.Kind) {
	return func(k *salvo.Kind) { k.Bounces, k.Range = bounces, length }
}

func on(floor layers.Floor) layers.Mask { return layers.On(floor) | layers.Solid }

func scenarios() []scenario {
	v := salvo.V
	type colliders = []spatial.Collider
	return []scenario{{
		name: "tunnelling", colliders: colliders{{Shape: slab(7, 7.01)}},
		want: "stopped 1 (7,0) stopped",
	}, {
		name: "all bits and not any", shot: salvo.Shot{Floor: 2},
		colliders: colliders{{Shape: wall(2), Mask: on(1)}, {Shape: wall(4), Mask: layers.On(2) | layers.Movement}, {Shape: wall(6), Mask: on(2)}},
		want:      "stopped 3 (6,0) stopped",
	}, {
		name: "a wall before a body", colliders: colliders{{Shape: spatial.Circle(v(6, 0), 0.5), Body: true}, {Shape: wall(3)}},
		want: "stopped 2 (3,0) stopped",
	}, {
		name: "penetration 3 passes two surfaces", kind: piercing(3),
		colliders: colliders{{Shape: wall(2)}, {Shape: wall(4)}, {Shape: wall(6)}, {Shape: wall(8)}},
		want:      "pierced 1 (2,0); pierced 2 (4,0); stopped 3 (6,0) stopped",
	}, {
		name: "tenths add up", kind: piercing(0.3), materials: []salvo.Material{material("default", 0.1, 0)},
		colliders: colliders{{Shape: wall(2)}, {Shape: wall(4)}, {Shape: wall(6)}},
		want:      "pierced 1 (2,0); pierced 2 (4,0); stopped 3 (6,0) stopped",
	}, {
		name: "touching tiles are one surface", kind: piercing(2),
		colliders: colliders{{Shape: slab(2, 3)}, {Shape: slab(3, 4)}, {Shape: slab(4, 5)}, {Shape: wall(8)}},
		want:      "pierced 1 (2,0); pierced 2 (3,0); pierced 3 (4,0); exit 3 (5,0); stopped 4 (8,0) stopped",
	}, {
		name: "a shared vertex is one surface", kind: piercing(2),
		colliders: colliders{{Shape: spatial.Segment(v(2, -1), v(3, 0))}, {Shape: spatial.Segment(v(3, 0), v(2, 1))}},
		want:      "pierced 1 (3,0); pierced 2 (3,0); end (20,0) range",
	}, {
		name: "a solid thicker than a tick is entered once", kind: func(k *salvo.Kind) { k.Speed, k.Penetration, k.Range = 20, 2, 12 },
		colliders: colliders{{Shape: slab(1, 9)}},
		want:      "pierced 1 (1,0); exit 1 (9,0); end (12,0) range",
	}, {
		name: "adjacent layers", kind: piercing(2), materials: []salvo.Material{material("wood", 0, 1), material("steel", 0, 100)},
		colliders: colliders{{Shape: slab(5, 5.2), Material: "wood"}, {Shape: slab(5.2, 5.3), Material: "Steel"}},
		want:      "pierced 1 (5,0); exit 1 (5.2,0); pierced 2 (5.2,0); end (5.218,0) stopped",
	}, {
		name: "a concave solid is entered twice", kind: piercing(5),
		colliders: colliders{{Shape: spatial.Polygon(v(2, -2), v(6, -2), v(6, 1), v(5, 1), v(5, -1), v(3, -1), v(3, 1), v(2, 1))}},
		want:      "pierced 1 (2,0); exit 1 (3,0); pierced 1 (5,0); exit 1 (6,0); end (20,0) range",
	}, {
		name: "bounce on a seam", kind: bouncing(4, float32(math.Sqrt(5))), shot: salvo.Shot{From: v(0.5, 2), Dir: v(1, -2)},
		colliders: colliders{{Shape: spatial.Box(v(0, 0), v(1, 1))}, {Shape: spatial.Box(v(1, 0), v(2, 1)), ID: 1}},
		want:      "bounced 1 (1,1); end (1.5,2) range",
	}, {
		name: "a shallow bounce on a seam", kind: bouncing(4, 10), shot: salvo.Shot{From: v(-3, 4), Dir: v(4, -3)},
		colliders: colliders{{Shape: spatial.Box(v(1, 0), v(2, 1))}, {Shape: spatial.Box(v(0, 0), v(1, 1)), ID: 1}},
		want:      "bounced 1 (1,1); end (5,4) range",
	}, {
		name: "an inside corner reflects like both walls", kind: bouncing(1, 10), shot: salvo.Shot{Dir: v(4, 3)},
		colliders: colliders{{Shape: spatial.Segment(v(4, -5), v(4, 3))}, {Shape: spatial.Segment(v(-5, 3), v(4, 3)), ID: 1}},
		want:      "bounced 1 (4,3); bounced 1 (4,3); end (0,0) range",
	}, {
		name: "too steep to ricochet", kind: func(k *salvo.Kind) { k.Bounces, k.RicochetAngle = 1, 30 }, shot: salvo.Shot{From: v(0, -3), Dir: v(4, 3)},
		colliders: colliders{{Shape: spatial.Segment(v(0, 0), v(9, 0))}},
		want:      "stopped 1 (4,0) stopped",
	}, {
		name: "shallow enough to ricochet", kind: func(k *salvo.Kind) { k.Bounces, k.RicochetAngle, k.Range = 1, 40, 10 }, shot: salvo.Shot{From: v(0, -3), Dir: v(4, 3)},
		colliders: colliders{{Shape: spatial.Segment(v(0, 0), v(9, 0))}},
		want:      "bounced 1 (4,0); end (8,-3) range",
	}, {
		name: "flesh does not bounce", kind: bouncing(1, 20), colliders: colliders{{Shape: wall(3), Material: "flesh"}},
		want: "stopped 1 (3,0) stopped",
	}, {
		name: "own shot", kind: bouncing(1, 20), owner: 1,
		colliders: colliders{{Shape: spatial.Circle(v(0, 0), 0.5), Body: true}, {Shape: wall(5)}},
		want:      "bounced 2 (5,0); stopped 1 (0.5,0) stopped",
	}, {
		name: "muzzle through a wall", shot: salvo.Shot{Muzzle: v(1, 0)}, colliders: colliders{{Shape: slab(0.6, 0.7)}},
		want: "stopped 1 (0.6,0) stopped",
	}, {
		name: "a clear muzzle", kind: piercing(1), shot: salvo.Shot{Muzzle: v(1, 0.5)},
		want: "end (21,0.5) range",
	}, {
		name: "stairs",
		colliders: colliders{
			{Shape: wall(4), Link: true, ToFloor: 1}, {Shape: wall(6)}, {Shape: wall(2), Mask: on(1)}, {Shape: wall(8), Mask: on(1)},
		},
		want: "floor 1 (4,0); stopped 4 (8,0) stopped",
	}, {
		name: "arriving inside a link is not entering it", kind: piercing(1),
		colliders: colliders{{Shape: slab(4, 6), Link: true, ToFloor: 1}, {Shape: slab(4, 6), Mask: on(1), Link: true}},
		want:      "floor 1 (4,0); end (20,0) range",
	}, {
		name: "a radius", kind: func(k *salvo.Kind) { k.Radius = 0.5 }, shot: salvo.Shot{From: v(0, 1.3)}, colliders: colliders{{Shape: wall(5)}},
		want: "stopped 1 (4.6,1.3) stopped",
	}, {
		name: "the last part of a flight is tested", kind: func(k *salvo.Kind) { k.Lifetime = 0.0201 }, colliders: colliders{{Shape: wall(12)}},
		want: "stopped 1 (12,0) stopped",
	}, {
		name: "and no more than that", kind: func(k *salvo.Kind) { k.Lifetime = 0.0199 }, colliders: colliders{{Shape: wall(12)}},
		want: "end (11.94,0) expired",
	}, {
		name: "the edge of the world", shot: salvo.Shot{From: v(32760, 0)},
		want: "end (32768,0) left",
	}, {
		name: "a blast is shielded by walls and kept in by floors", kind: func(k *salvo.Kind) { k.BlastRadius, k.BlastDamage = 4, 100 },
		colliders: colliders{
			{Shape: spatial.Segment(v(5, -9), v(5, 9))},
			{Shape: spatial.Circle(v(5, 0).Add(v(-1.5, 2)), 0.5), Body: true},
			{Shape: spatial.Circle(v(6, 0), 0.5), Body: true},
			{Shape: spatial.Circle(v(4, -1), 0.5), Body: true, Mask: on(1)},
			{Shape: spatial.Circle(v(0, 3), 0.5), Body: true},
		},
		want: "stopped 1 (5,0); blast (5,0); blast 1 (5,0) for 100; blast 2 (3.8,1.6) for 50; end (5,0) stopped",
	}, {
		name: "a round with a fuse lies where it is stopped", kind: func(k *salvo.Kind) { k.Fuse = 0.5 }, colliders: colliders{{Shape: wall(5)}},
		want: "stopped 1 (5,0); end (5,0) expired",
	}}
}

// tell describes events to the nearest thousandth, with positions turned back by some degrees.
func tell(w *salvo.World, events []timed, degrees float32) string {
	round := func(x float32) float64 { return math.Round(float64(x)*1000)/1000 + 0 }
	var story []string
	for _, e := range events {
		line := e.Type.String()
		if e.Type == salvo.Hit {
			line = e.Outcome.String()
		}
		if e.Collider != 0 {
			line += fmt.Sprint(" ", must(w.Space().Collider(e.Collider)).ID)
		}
		at := e.Position.Rotate(-degrees)
		line += fmt.Sprintf(" (%g,%g)", round(at.X), round(at.Y))
		if e.Type == salvo.Blast && e.Collider != 0 {
			line += fmt.Sprintf(" for %.0f", e.Damage)
		}
		if e.End != 0 {
			line += " " + e.End.String()
		}
		story = append(story, strings.ReplaceAll(strings.ReplaceAll(line, "-0,", "0,"), "-0)", "0)"))
	}
	return strings.Join(story, "; ")
}

func (s scenario) play(t *testing.T, c salvo.Config, degrees float32) string {
	kind := salvo.NewKind("test", 600)
	if s.kind != nil {
		s.kind(&kind)
	}
	c.Arsenal = salvo.Arsenal{Kinds: []salvo.Kind{kind}, Materials: s.materials}
	w := newWorld(t, c)
	shot := s.shot
	for i, collider := range s.colliders {
		collider.ID, collider.Shape = cmp.Or(collider.ID, uint32(i+1)), collider.Shape.Rotate(salvo.Vec{}, degrees)
		if h := add(w, collider); i+1 == s.owner {
			shot.Owner = h
		}
	}
	if shot.Dir == (salvo.Vec{}) {
		shot.Dir = salvo.V(1, 0)
	}
	shot.Kind, shot.From, shot.Dir, shot.Muzzle = "test", shot.From.Rotate(degrees), shot.Dir.Rotate(degrees), shot.Muzzle.Rotate(degrees)
	must(w.Fire(shot))
	return tell(w, finish(w), degrees)
}

func TestScenarios(t *testing.T) {
	for _, s := range scenarios() {
		t.Run(s.name, func(t *testing.T) {
			eachSetup(t, func(t *testing.T, c salvo.Config) {
				for degrees := float32(0); degrees < 360; degrees += 90 {
					if got := s.play(t, c, degrees); got != s.want {
						t.Fatalf("turned by %g°:\n got %s\nwant %s", degrees, got, s.want)
					}
				}
			})
		})
	}
}
