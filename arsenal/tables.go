package arsenal

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/internal/load/label"
	"github.com/salvo-sim/salvo/internal/load/rule"
	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/internal/load/textfile"
)

// Most columns are the tagged fields of the root package's types. These rows
// add the columns that take interpreting.
type (
	kindCells struct {
		salvo.Kind
		CurveFile string `table:"drag_curve,verbatim"`
	}
	weaponCells struct {
		salvo.Weapon
		Mode string `table:"mode"`
	}
)

func (l *loader) readTables() {
	named := l.namedKinds()
	if src, ok := l.take(rule.Projectiles); ok {
		src.IsName = func(cell string) bool { return named[label.Key(cell)] }
		add := func(row table.Row, c kindCells) { l.addKind(src.file, row, c) }
		l.rows[rule.Projectiles] = readRows(l, src.Source, rule.MaxEntries, kindCells{Kind: salvo.NewKind("", 0)}, add)
	}
	if src, ok := l.take(rule.Materials); ok {
		l.rows[rule.Materials] = readRows(l, src.Source, rule.MaxEntries, salvo.NewMaterial(""), l.addMaterial)
	}
	if src, ok := l.take(rule.Weapons); ok {
		l.rows[rule.Weapons] = readRows(l, src.Source, rule.MaxEntries, weaponCells{Weapon: salvo.NewWeapon("", "", 0)}, l.addWeapon)
	}
}

// take hands over a table to be read, so that its text need not outlive the reading.
func (l *loader) take(name string) (source, bool) {
	src, ok := l.sources[name]
	delete(l.sources, name)
	l.extras[name] = &table.Extras{Expected: l.expected}
	src.Extras = l.extras[name]
	return src, ok
}

// namedKinds returns the projectiles that weapons fire. Such a row is no
// comment, though its name starts with #.
func (l *loader) namedKinds() map[string]bool {
	type reference struct {
		Name       string `table:"name"`
		Projectile string `table:"projectile"`
	}
	named := map[string]bool{}
	src, ok := l.sources[rule.Weapons]
	if !ok {
		return named
	}
	// The table's problems are reported when it is read in full.
	for row, r := range table.Rows(new(table.Report), src.Source, reference{}) {
		named[label.Key(r.Projectile)] = true
		if row.Number == rule.MaxEntries {
			break
		}
	}
	return named
}

// readRows stops one row past the limit, which is enough for validation to refuse.
func readRows[T any](l *loader, src table.Source, limit int, defaults T, add func(table.Row, T)) []table.Row {
	var rows []table.Row
	for row, cells := range table.Rows(&l.report, src, defaults) {
		add(row, cells)
		if rows = append(rows, row); len(rows) > limit {
			break
		}
	}
	return rows
}

func (l *loader) addKind(file string, row table.Row, c kindCells) {
	var curveRows []table.Row
	if c.CurveFile != "" {
		path := l.files.Join(l.files.Join(file, ".."), strings.ReplaceAll(c.CurveFile, `\`, "/"))
		curve := l.curve(path)
		if curve.err != nil {
			row.Failf("drag_curve", "%.200q: %w", path, curve.err)
		}
		c.DragCurve, curveRows = curve.points, curve.rows
	} else if c.BC > 0 {
		row.Warnf("bc", "has no effect without a drag_curve")
	}
	l.own.Kinds = append(l.own.Kinds, c.Kind)
	l.curveRows = append(l.curveRows, curveRows)
}

// maxCurveBytes bounds the files of an arsenal's drag curves together.
const maxCurveBytes = 8 << 20

// A curve is a drag curve's file, read once however many kinds name it.
type curve struct {
	points []salvo.DragPoint
	rows   []table.Row
	err    error
}

func (l *loader) curve(file string) *curve {
	if c, ok := l.curves[file]; ok {
		return c
	}
	c := new(curve)
	l.curves[file] = c
	if info, err := l.files.Stat(file); err == nil {
		l.curveBytes += info.Size()
	}
	if l.curveBytes > maxCurveBytes {
		l.needed = append(l.needed, file)
		c.err = fmt.Errorf("the drag curves' files are larger than %d MiB together", maxCurveBytes>>20)
		return c
	}
	c.err = l.withFile(file, func(r io.Reader) {
		c.rows = readRows(l, table.Text(file, textfile.From(r)), rule.MaxCurvePoints, salvo.DragPoint{}, func(_ table.Row, p salvo.DragPoint) {
			c.points = append(c.points, p)
		})
	})
	if c.err == nil && len(c.points) == 0 {
		c.err = errors.New("no points could be read")
	}
	return c
}

func (l *loader) addMaterial(row table.Row, m salvo.Material) {
	switch {
	case m.DamageScale == salvo.NoDamage:
		row.Failf("damage_scale", "%g must not be negative; write 0 for no damage", m.DamageScale)
	case m.DamageScale == 0 && row.Has("damage_scale"):
		m.DamageScale = salvo.NoDamage
	}
	l.own.Materials = append(l.own.Materials, m)
}

func (l *loader) addWeapon(row table.Row, c weaponCells) {
	const usualBurst = 3
	switch strings.ToLower(c.Mode) {
	case "": // the burst column decides
	case "auto", "automatic":
		c.Burst = 0
	case "single":
		c.Burst = 1
	case "burst":
		if row.Has("burst") && c.Burst == 0 {
			row.Failf("burst", "a burst needs at least 1 shot")
		}
		c.Burst = cmp.Or(c.Burst, usualBurst)
	default:
		row.Failf("mode", "%.40q is not auto, single or burst", c.Mode)
	}
	l.own.Weapons = append(l.own.Weapons, c.Weapon)
}
