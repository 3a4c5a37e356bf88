package level

import (
	"io"
	"slices"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/load/textfile"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// colliderCells is one row of a level table.
type colliderCells struct {
	Shape    string         `table:"shape,required"`
	First    spatial.Vec    `table:"x1 y1"`
	Second   spatial.Vec    `table:"x2 y2"`
	Radius   float32        `table:"radius"`
	Points   []float32      `table:"points"`
	Angle    float32        `table:"angle"`
	ID       uint32         `table:"id"`
	Floors   []layers.Floor `table:"floor"`
	Layers   string         `table:"layers"`
	Material string         `table:"material"`
	VX       float32        `table:"vx"`
	VY       float32        `table:"vy"`
	Body     bool           `table:"body"`
	ToFloor  layers.Floor   `table:"to_floor"`
	Top      float32        `table:"top"`
	Sensor   bool           `table:"sensor"`
	Spin     float32        `table:"spin"`
}

func readTable(name string, r io.Reader, names layers.Names, warn func(string)) (*Level, error) {
	defaults := colliderCells{Floors: []layers.Floor{0}, Material: spatial.DefaultMaterial}
	const listsKept = 4096
	masks := map[string]layers.Mask{"": layers.Solid}
	lineOfID := map[uint32]int{}
	var total tally
	warnedOfFlat := false
	var points []spatial.Vec
	colliders, err := table.Read(name, textfile.From(r), warn, defaults, func(row table.Row, c colliderCells) spatial.Collider {
		if !row.Has("id") {
			c.ID = uint32(row.Number)
		}
		if line, taken := lineOfID[c.ID]; taken {
			row.Failf("id", "%d is already the id of line %d", c.ID, line)
		}
		lineOfID[c.ID] = row.Line

		mask, known := masks[c.Layers]
		if !known {
			if mask = readLayers(row, &names, c.Layers); mask != 0 && len(masks) < listsKept {
				masks[c.Layers] = mask
			}
		}
		collider := c.collider(row, mask)
		if collider.Top == flatTop && !warnedOfFlat {
			row.Warnf("top", flatTopDoubt)
			warnedOfFlat = true
		}
		points = collider.Shape.AppendPoints(points[:0])
		total = total.plus(tallyOf(1, len(points), collider.Mask))
		if err := total.validate(); err != nil {
			row.Abandon(err)
		}
		return collider
	})
	if err != nil {
		return nil, err
	}
	return &Level{Colliders: colliders, Layers: names}, nil
}

func readLayers(row table.Row, names *layers.Names, list string) layers.Mask {
	if len(list) > maxList {
		row.Failf("layers", "is longer than %d bytes", maxList)
		return 0
	}
	mask, doubts, err := defineLayers(names, list)
	row.Check("layers", err)
	for _, doubt := range doubts {
		row.Warnf("layers", "%s", doubt)
	}
	return mask
}

func (c *colliderCells) collider(row table.Row, gameLayers layers.Mask) spatial.Collider {
	shape, sizeColumn := c.shape(row)
	collider := spatial.Collider{
		Shape:    shape,
		Mask:     layers.On(c.Floors...) | gameLayers,
		Material: c.Material,
		ID:       c.ID,
		Body:     c.Body,
		Velocity: spatial.V(c.VX, c.VY),
		Link:     row.Has("to_floor"),
		ToFloor:  c.ToFloor,
		Sensor:   c.Sensor,
	}
	if row.Has("top") {
		top, err := topOf(c.Top)
		row.Check("top", err)
		collider.Top = top
	}
	if collider.Link && collider.Sensor {
		row.Failf("sensor", "a floor link cannot be a sensor too: empty this or to_floor")
	}
	if c.Spin != 0 && !row.Failed() && (!row.Has("x1") || !row.Has("y1")) {
		row.Failf("spin", "needs x1 and y1, the point to turn about")
	}
	if row.Failed() {
		return collider
	}
	// Each cell is sound by itself, so what remains is the shape's size.
	err := collider.Validate()
	row.Check(sizeColumn, err)
	if err == nil && c.Angle != 0 {
		lo, hi := shape.Bounds()
		collider.Shape = shape.Rotate(lo.Lerp(hi, 0.5), c.Angle)
		row.Check("angle", collider.Validate())
	}
	if c.Spin != 0 && !row.Failed() {
		spinAbout(&collider, c.First, c.Spin)
		row.Check("spin", collider.Validate())
	}
	return collider
}

// shape returns the row's shape, and the column to blame if it is invalid.
func (c *colliderCells) shape(row table.Row) (spatial.Shape, string) {
	form := strings.ToLower(c.Shape)
	need := func(columns ...string) {
		for _, column := range columns {
			if !row.Has(column) {
				row.Failf(column, "a %s needs a value here", form)
			}
		}
	}
	switch form {
	case "segment":
		need("x1", "y1", "x2", "y2")
		return spatial.Segment(c.First, c.Second), "shape"
	case "box":
		need("x1", "y1", "x2", "y2")
		return spatial.Box(c.First, c.Second), "shape"
	case "capsule":
		need("x1", "y1", "x2", "y2", "radius")
		return spatial.Capsule(c.First, c.Second, c.Radius), "radius"
	case "circle":
		need("x1", "y1", "radius")
		return spatial.Circle(c.First, c.Radius), "radius"
	case "polygon":
		need("points")
		return c.polygon(row), "points"
	}
	row.Failf("shape", "%.40q is not segment, box, circle, capsule or polygon", c.Shape)
	return spatial.Shape{}, "shape"
}

func (c *colliderCells) polygon(row table.Row) spatial.Shape {
	if len(c.Points)%2 != 0 {
		row.Failf("points", "has %d numbers, but each point takes an x and a y", len(c.Points))
		return spatial.Shape{}
	}
	corners := make([]spatial.Vec, 0, len(c.Points)/2)
	for xy := range slices.Chunk(c.Points, 2) {
		corners = append(corners, spatial.V(xy[0], xy[1]))
	}
	return spatial.Polygon(corners...)
}
