// Package script reads the tables of rays and shots that the commands run.
package script

import (
	"io"

	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/load/textfile"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Ray is one row of a rays table.
type Ray struct {
	From, To spatial.Vec
	Floor    layers.Floor
	Radius   float32
}

// ReadRays reads a rays table. Messages call it name; warn may be nil.
func ReadRays(name string, r io.Reader, warn func(string)) ([]Ray, error) {
	type cells struct {
		From   point        `table:"x y,required"`
		DX     float64      `table:"dx,required"`
		DY     float64      `table:"dy,required"`
		Floor  layers.Floor `table:"floor"`
		Radius float32      `table:"radius"`
		_      string       `table:"want_id want_t"`
	}
	return table.Read(name, textfile.From(r), warn, cells{}, func(row table.Row, c cells) Ray {
		ray := Ray{c.From.round(), point{c.From.X + c.DX, c.From.Y + c.DY}.round(), c.Floor, c.Radius}
		if err := ray.To.Validate(); err != nil && ray.From.InWorld() {
			column := "dx"
			if spatial.V(ray.To.X, 0).InWorld() {
				column = "dy"
			}
			row.Failf(column, "the ray's end %w", err)
		}
		if c.Radius < 0 || c.Radius > spatial.MaxCoordinate {
			row.Failf("radius", "%g is outside 0 to %d", c.Radius, spatial.MaxCoordinate)
		}
		return ray
	})
}

// A point keeps its precision until a displacement has been added.
type point struct{ X, Y float64 }

func (p point) round() spatial.Vec { return spatial.V(float32(p.X), float32(p.Y)) }

func (p point) Validate() error { return p.round().Validate() }

// A Shot is one row of a shots table.
type Shot struct {
	Line          int // in the file, for messages
	Tick          uint64
	Kind          string
	From, Dir     spatial.Vec
	Floor         layers.Floor
	Owner         uint32 // a collider's ID
	HasOwner      bool
	Ignore        string // a list of layers, which only the level can look up
	Height, Climb float32
}

// ReadShots reads a shots table. Messages call it name; warn may be nil.
func ReadShots(name string, r io.Reader, warn func(string)) ([]Shot, error) {
	type cells struct {
		Kind   string       `table:"kind,required"`
		From   spatial.Vec  `table:"x y,required"`
		DX     float32      `table:"dx,required"`
		DY     float32      `table:"dy,required"`
		Tick   uint64       `table:"tick"`
		Floor  layers.Floor `table:"floor"`
		Owner  uint32       `table:"owner"`
		Ignore string       `table:"ignore"`
		Height float32      `table:"height"`
		Climb  float32      `table:"climb"`
	}
	// The default of 1 keeps a bad cell from being reported as a zero direction too.
	return table.Read(name, textfile.From(r), warn, cells{DX: 1, DY: 1}, func(row table.Row, c cells) Shot {
		if c.DX == 0 && c.DY == 0 {
			row.Failf("dx", "the direction is zero: set dx or dy")
		}
		if c.Height < 0 {
			row.Failf("height", "%g is negative", c.Height)
		}
		return Shot{
			Line: row.Line, Tick: c.Tick, Kind: c.Kind,
			From: c.From, Dir: spatial.V(c.DX, c.DY), Floor: c.Floor,
			Owner: c.Owner, HasOwner: row.Has("owner"),
			Ignore: c.Ignore, Height: c.Height, Climb: c.Climb,
		}
	})
}
