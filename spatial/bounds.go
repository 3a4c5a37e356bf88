package spatial

import "math"

// bounds is an axis-aligned box.
type bounds struct{ lo, hi Vec }

// noBounds returns the identity of union.
func noBounds() bounds {
	const far = math.MaxFloat32
	return bounds{Vec{far, far}, Vec{-far, -far}}
}

func (b bounds) union(c bounds) bounds {
	return bounds{
		Vec{min(b.lo.X, c.lo.X), min(b.lo.Y, c.lo.Y)},
		Vec{max(b.hi.X, c.hi.X), max(b.hi.Y, c.hi.Y)},
	}
}

func (b bounds) grow(by float32) bounds {
	return bounds{b.lo.Sub(Vec{by, by}), b.hi.Add(Vec{by, by})}
}

func (b bounds) shift(by Vec) bounds { return bounds{b.lo.Add(by), b.hi.Add(by)} }

func (b bounds) overlaps(c bounds) bool {
	return b.lo.X <= c.hi.X && c.lo.X <= b.hi.X && b.lo.Y <= c.hi.Y && c.lo.Y <= b.hi.Y
}

func (b bounds) validate() error {
	if err := b.lo.Validate(); err != nil {
		return err
	}
	return b.hi.Validate()
}
