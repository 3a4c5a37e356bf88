package salvo

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salvo-sim/salvo/internal/load/rule"
	"github.com/salvo-sim/salvo/internal/load/spell"
)

// The limits of an arsenal.
const (
	maxEntries     = rule.MaxEntries
	maxNameBytes   = 128
	maxCurvePoints = rule.MaxCurvePoints
	maxSpeed       = 100_000
	maxSeconds     = 3600
	maxRadius      = 1024
	maxBlastRadius = 4096
	maxBounces     = math.MaxUint16
	maxPellets     = 1024 // in a shot, and fragments in a blast

	// A chain of fragments can go off within one tick, so these bound a tick's work.
	maxFragmentDepth  = 8
	maxFragmentRounds = 65_536
)

// Validate reports why a world cannot use a, one problem a line, or nil if it
// can. It gives up after about a hundred problems.
func (a Arsenal) Validate() error {
	var c arsenalCheck
	kinds := indexKinds(a.Kinds)
	checkEntries(&c, rule.Projectiles, a.Kinds, func(k *Kind) {
		c.kind(k)
		if k.Fragment != "" && kinds.find(k.Fragment) == nil {
			c.failf("fragment", "unknown projectile %.40q%s", k.Fragment, suggestKind(k.Fragment, a.Kinds))
		}
		c.fragmentChain(k, kinds)
	})
	checkEntries(&c, rule.Materials, a.Materials, c.material)
	checkEntries(&c, rule.Weapons, a.Weapons, func(w *Weapon) {
		projectile := kinds.find(w.Projectile)
		if projectile == nil {
			c.failf("projectile", "unknown projectile %.40q%s", w.Projectile, suggestKind(w.Projectile, a.Kinds))
		}
		c.weapon(w, projectile)
	})
	return errors.Join(c.violations...)
}

// validate checks a kind on its own. Whether its fragment exists, and where
// that leads, is for the arsenal that it joins to say.
func (k Kind) validate() error {
	var c arsenalCheck
	checkEntries(&c, rule.Projectiles, []Kind{k}, c.kind)
	return errors.Join(c.violations...)
}

// A kindIndex finds the kinds of an arsenal by name.
type kindIndex map[string]*Kind

func indexKinds(kinds []Kind) kindIndex {
	index := make(kindIndex, len(kinds))
	for i := range kinds {
		index[foldName(kinds[i].Name)] = &kinds[i]
	}
	return index
}

func (index kindIndex) find(name string) *Kind { return index[foldName(name)] }

func suggestKind(name string, kinds []Kind) string {
	if len(kinds) == 0 {
		return ""
	}
	names := make([]string, min(len(kinds), maxEntries))
	for i := range names {
		names[i] = kinds[i].Name
	}
	nearest, _ := spell.Nearest(name, names)
	return fmt.Sprintf("; did you mean %.40q?", nearest)
}

// An arsenalCheck collects the rules that an arsenal breaks.
type arsenalCheck struct {
	at         rule.Violation // the entry being checked
	violations []error
}

func checkEntries[E arsenalEntry](c *arsenalCheck, list string, entries []E, check func(*E)) {
	seen := map[string]bool{}
	for i := 0; i < len(entries) && !c.full(); i++ {
		name := entries[i].entryName()
		c.at = rule.Violation{Table: list, Index: i, Name: name}
		switch {
		case i == maxEntries:
			c.failf("name", "is one too many: an arsenal holds at most %d %s", maxEntries, list)
			return
		case name == "":
			c.failf("name", "is empty")
		case !c.spelling("name", name):
		case seen[foldName(name)]:
			c.failf("name", "duplicate name %q", name)
		}
		seen[foldName(name)] = true
		check(&entries[i])
	}
}

// spelling checks a name that may be empty, and reports whether it is well formed.
func (c *arsenalCheck) spelling(column, name string) bool {
	switch {
	case len(name) > maxNameBytes:
		c.failf(column, "is longer than %d bytes", maxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || name != strings.TrimSpace(name):
		c.failf(column, "%q has a control character, invalid UTF-8 or a space at one end", name)
	default:
		return true
	}
	return false
}

func (c *arsenalCheck) kind(k *Kind) {
	c.positive("speed", k.Speed, maxSpeed)
	c.amount("damage", k.Damage)
	c.amount("penetration", k.Penetration)
	if k.Fuse > 0 {
		c.upTo("lifetime", k.Lifetime, maxSeconds)
	} else {
		c.positive("lifetime", k.Lifetime, maxSeconds)
	}
	c.amount("range", k.Range)
	c.upTo("radius", k.Radius, maxRadius)
	if err := k.Hits.validate(); err != nil {
		c.failf("hits", "%w", err)
	}
	c.upTo("rehit", k.Rehit, maxSeconds)

	c.amount("drag", k.Drag)
	c.amount("bc", k.BC)
	if len(k.DragCurve) > 0 && k.BC == 0 {
		c.failf("bc", "a drag curve needs a ballistic coefficient above 0")
	}
	c.curve(k.DragCurve)
	if err := k.Acceleration.Validate(); err != nil {
		column := "accel_x"
		if math.Abs(float64(k.Acceleration.Y)) > math.Abs(float64(k.Acceleration.X)) {
			column = "accel_y"
		}
		c.failf(column, "%w", err)
	}
	c.upTo("gravity", k.Gravity, maxSpeed)
	c.upTo("inherit", k.Inherit, 1)
	c.upTo("rest_speed", k.RestSpeed, maxSpeed)

	c.upTo("falloff", k.Falloff, 1)
	c.amount("falloff_start", k.FalloffStart)
	c.amount("falloff_end", k.FalloffEnd)
	if k.Falloff > 0 && k.FalloffEnd <= k.FalloffStart {
		c.failf("falloff_end", "%g must be above falloff_start, %g", k.FalloffEnd, k.FalloffStart)
	}
	c.loss("damage_loss", k.DamageLoss)
	c.loss("speed_loss", k.SpeedLoss)

	c.count("bounces", k.Bounces, 0, maxBounces)
	c.upTo("restitution", k.Restitution, 1)
	c.upTo("ricochet_angle", k.RicochetAngle, 90)

	c.upTo("fuse", k.Fuse, maxSeconds)
	c.upTo("blast_radius", k.BlastRadius, maxBlastRadius)
	c.amount("blast_damage", k.BlastDamage)
	c.amount("blast_inner", k.BlastInner)
	if k.BlastInner > max(k.BlastRadius, 0) {
		c.failf("blast_inner", "%g must be at most blast_radius, %g", k.BlastInner, k.BlastRadius)
	}

	c.count("fragments", k.Fragments, 0, maxPellets)
	switch {
	case k.Fragments > 0 && k.Fragment == "":
		c.failf("fragment", "is empty, but fragments is %d: name their projectile", k.Fragments)
	case len(k.Fragment) > maxNameBytes:
		c.failf("fragment", "is longer than %d bytes", maxNameBytes)
	}
}

// fragmentChain follows the fragments of first, and theirs in turn.
func (c *arsenalCheck) fragmentChain(first *Kind, kinds kindIndex) {
	chain := []string{first.Name}
	generation, total := 1.0, 0.0 // rounds; as floats, so that no product overflows
	for k := first; k.Fragment != ""; {
		next := kinds.find(k.Fragment)
		if next == nil {
			return
		}
		looped := slices.Contains(chain, next.Name)
		chain = append(chain, next.Name)
		switch {
		case looped:
			c.failf("fragment", "the fragments form a loop: %.40q", chain)
			return
		case len(chain)-1 > maxFragmentDepth:
			c.failf("fragment", "the fragments go on for more than %d generations: %.40q", maxFragmentDepth, chain)
			return
		}
		generation = float64(generation * float64(k.Fragments))
		total += generation
		k = next
	}
	if total > maxFragmentRounds {
		c.failf("fragments", "the chain %.40q makes %.0f projectiles, and the limit is %d", chain, total, maxFragmentRounds)
	}
}

func (c *arsenalCheck) curve(points []DragPoint) {
	if len(points) > maxCurvePoints {
		c.failf("drag_curve", "has more than %d points", maxCurvePoints)
		return
	}
	for i, p := range points {
		c.at.Point = i + 1
		c.amount("mach", p.Mach)
		c.amount("cd", p.Cd)
		if i > 0 && p.Mach <= points[i-1].Mach {
			c.failf("mach", "%g must be above the %g before it", p.Mach, points[i-1].Mach)
		}
	}
	c.at.Point = 0
}

func (c *arsenalCheck) material(m *Material) {
	c.amount("cost", m.Cost)
	c.amount("cost_per_metre", m.CostPerMetre)
	c.amount("drag", m.Drag)
	if m.DamageScale != NoDamage {
		c.amount("damage_scale", m.DamageScale)
	}
}

// The comparisons below are written so that NaN fails them.

func (c *arsenalCheck) amount(column string, v float32) {
	if !(v >= 0 && v <= math.MaxFloat32) {
		c.failf(column, "%g must be finite and not negative", v)
	}
}

func (c *arsenalCheck) positive(column string, v, most float32) {
	if !(v > 0 && v <= most) {
		c.failf(column, "%g must be above 0 and at most %g", v, most)
	}
}

func (c *arsenalCheck) upTo(column string, v, most float32) {
	if !(v >= 0 && v <= most) {
		c.failf(column, "%g must be from 0 to %g", v, most)
	}
}

func (c *arsenalCheck) loss(column string, v float32) {
	if !(v >= 0 && v < 1) {
		c.failf(column, "%g must be at least 0 and below 1", v)
	}
}

func (c *arsenalCheck) count(column string, n, least, most int) {
	if n < least || n > most {
		c.failf(column, "%d must be from %d to %d", n, least, most)
	}
}

func (c *arsenalCheck) full() bool { return len(c.violations) > rule.MaxProblems }

func (c *arsenalCheck) failf(column, format string, args ...any) {
	if !c.full() {
		v := c.at
		v.Column, v.Err = column, fmt.Errorf(format, args...)
		c.violations = append(c.violations, &v)
	}
}
