package salvo

import (
	"fmt"
	"slices"

	"github.com/salvo-sim/salvo/internal/collision"
)

// Targets says what a [Kind] meets in flight.
type Targets uint8

// The values of [Kind.Hits].
const (
	HitsAll Targets = iota
	HitsWalls
	HitsBodies
	HitsNone
)

func targetNames() []string { return []string{"all", "walls", "bodies", "none"} }

// String returns "all", "walls", "bodies" or "none".
func (t Targets) String() string {
	if t > HitsNone {
		return fmt.Sprintf("unknown (%d)", uint8(t))
	}
	return targetNames()[t]
}

// MarshalText returns the name that [Targets.String] gives, or an error if t has none.
func (t Targets) MarshalText() ([]byte, error) {
	if err := t.validate(); err != nil {
		return nil, err
	}
	return []byte(t.String()), nil
}

// UnmarshalText reads a name, in any letter case.
func (t *Targets) UnmarshalText(text []byte) error {
	i := slices.Index(targetNames(), foldName(string(text)))
	if i < 0 {
		return fmt.Errorf("%.40q is not all, walls, bodies or none", text)
	}
	*t = Targets(i)
	return nil
}

func (t Targets) validate() error {
	if t > HitsNone {
		return fmt.Errorf("%d is not all, walls, bodies or none", uint8(t))
	}
	return nil
}

// classes returns the sorts of obstacle that t stands for.
func (t Targets) classes() collision.Class {
	return [...]collision.Class{HitsAll: collision.Wall | collision.Body, HitsWalls: collision.Wall, HitsBodies: collision.Body, HitsNone: 0}[t]
}
