package geom

import "math"

// Bounds is an axis-aligned box.
type Bounds struct{ Lo, Hi Vec }

// NoBounds returns the bounds that hold nothing.
func NoBounds() Bounds {
	const far = math.MaxFloat32
	return Bounds{Vec{far, far}, Vec{-far, -far}}
}

// Around returns the bounds of two points.
func Around(a, b Vec) Bounds { return Bounds{a, a}.With(b) }

// With returns the smallest bounds that hold b and p.
func (b Bounds) With(p Vec) Bounds { return b.Union(Bounds{p, p}) }

// Union returns the smallest bounds that hold b and c.
func (b Bounds) Union(c Bounds) Bounds {
	return Bounds{
		Vec{min(b.Lo.X, c.Lo.X), min(b.Lo.Y, c.Lo.Y)},
		Vec{max(b.Hi.X, c.Hi.X), max(b.Hi.Y, c.Hi.Y)},
	}
}

// Intersect returns what b and c have in common, which may hold nothing.
func (b Bounds) Intersect(c Bounds) Bounds {
	return Bounds{
		Vec{max(b.Lo.X, c.Lo.X), max(b.Lo.Y, c.Lo.Y)},
		Vec{min(b.Hi.X, c.Hi.X), min(b.Hi.Y, c.Hi.Y)},
	}
}

// Grow returns b with a margin on every side.
func (b Bounds) Grow(by float32) Bounds {
	return Bounds{b.Lo.Sub(Vec{by, by}), b.Hi.Add(Vec{by, by})}
}

// Size returns the width and the height.
func (b Bounds) Size() Vec { return b.Hi.Sub(b.Lo) }

// Corners returns the corners, in order.
func (b Bounds) Corners() [4]Vec { return [4]Vec{b.Lo, {b.Hi.X, b.Lo.Y}, b.Hi, {b.Lo.X, b.Hi.Y}} }

// Clamp returns the point of b that is nearest to p.
func (b Bounds) Clamp(p Vec) Vec {
	return Vec{min(max(p.X, b.Lo.X), b.Hi.X), min(max(p.Y, b.Lo.Y), b.Hi.Y)}
}

// Contains reports whether p is in b. NaN is not.
func (b *Bounds) Contains(p Vec) bool {
	return b.Lo.X <= p.X && p.X <= b.Hi.X && b.Lo.Y <= p.Y && p.Y <= b.Hi.Y
}

// Overlaps reports whether b and c touch.
func (b Bounds) Overlaps(c Bounds) bool {
	return b.Lo.X <= c.Hi.X && c.Lo.X <= b.Hi.X && b.Lo.Y <= c.Hi.Y && c.Lo.Y <= b.Hi.Y
}

// Validate reports why b is not within the world, or nil if it is.
func (b Bounds) Validate() error {
	if err := b.Lo.Validate(); err != nil {
		return err
	}
	return b.Hi.Validate()
}
