package level

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salvo-sim/salvo/internal/load/label"
	"github.com/salvo-sim/salvo/internal/load/table"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/spatial"
)

// A Verdict says what becomes of an [Item].
type Verdict struct {
	Solid  bool // it becomes an obstacle
	Link   bool // it becomes a floor link to ToFloor instead, solid or not
	Sensor bool // it becomes a sensor instead, solid or not
	Spawn  bool // its centre is a spawn point, on each floor of Mask

	Mask     layers.Mask // its floors and game layers
	Material string
	ToFloor  layers.Floor
	Top      float32 // as in a [spatial.Collider], and so in the game's units
	Spin     float32 // about the position of its object, or the bottom left corner of its cell
}

func (v *Verdict) collides() bool { return v.Solid || v.Link || v.Sensor }

// A judge gives items their verdicts.
type judge struct {
	rules  []rule
	used   []bool // by index, the rules that have matched something
	decide func(Item, Verdict) Verdict
	names  layers.Names
	masks  map[property]layers.Mask // lists already read
	doubts []string                 // about properties, yet to be reported
}

type property struct{ name, value string }

// verdict returns what becomes of an item, and the rule that took or excluded it.
func (j *judge) verdict(it *Item) (v Verdict, reason Rule, err error) {
	taker, excluder := j.match(it)
	v.Solid = taker != "" && excluder == ""
	reason = cmp.Or(excluder, taker)
	if to, _ := it.lookup("to_floor"); to != "" {
		v.Link, reason = true, "property:to_floor"
	}
	if sensor, _ := it.lookup("sensor"); saysYes(sensor) && !v.Link && excluder == "" {
		v.Sensor, reason = true, cmp.Or(reason, "property:sensor")
	}
	v.Spawn = it.isSpawn()
	if v == (Verdict{}) && j.decide == nil {
		return v, excluder, nil
	}
	err = j.readProperties(it, &v)
	if j.decide != nil {
		v = j.decide(*it, v)
	}
	switch {
	case !v.collides() && !v.Spawn: // scenery may use the same property names for ends of its own
		return v, excluder, nil
	case reason == excluder: // only Decide takes it
		reason = ""
	}
	if v.collides() {
		j.doubtStance(it, &v)
	}
	return v, reason, err
}

// match returns the first rule that takes an item, and the first that excludes it.
func (j *judge) match(it *Item) (taker, excluder Rule) {
	keys := it.keys()
	for i := range j.rules {
		r := &j.rules[i]
		if !it.scope.matched[i] && !r.matches(it, &keys) {
			continue
		}
		j.used[i] = true
		if r.excludes {
			excluder = cmp.Or(excluder, r.text)
		} else {
			taker = cmp.Or(taker, r.text)
		}
	}
	return taker, excluder
}

func (j *judge) readProperties(it *Item, v *Verdict) error {
	material, _ := it.lookup("material")
	if len(material) <= maxList { // a longer one is refused later, and must not be scanned for each item
		material = label.Compose(material)
	}
	v.Material = cmp.Or(material, spatial.DefaultMaterial)
	floors, floorErr := j.mask(it, "floor", layers.On(0), parseFloors)
	gameLayers, layersErr := j.mask(it, "layers", layers.Solid, j.defineLayers)
	v.Mask = floors | gameLayers
	target, linkErr := j.mask(it, "to_floor", 0, parseFloor)
	for floor := range target.Floors() {
		v.ToFloor = floor
	}
	v.Spin, _ = it.number("spin")
	var topErr error
	if top, ok := it.number("top"); ok {
		if v.Top, topErr = topOf(top); topErr != nil {
			topErr = fmt.Errorf("property top: %w", topErr)
		}
	}
	return cmp.Or(floorErr, layersErr, linkErr, topErr)
}

// doubtStance warns of a top, a spin or a sensor that may not be what was meant. One
// that makes no sense is no error, since older maps use those names for ends of their own.
func (j *judge) doubtStance(it *Item, v *Verdict) {
	for _, name := range []string{"top", "spin"} {
		text, _ := it.lookup(name)
		if _, ok := it.number(name); !ok && text != "" {
			j.doubt(name, fmt.Sprintf("%.40q is not a number such as 1.5, and is ignored", text))
		}
	}
	if text, _ := it.lookup("sensor"); text != "" {
		if _, err := parseBool(text); err != nil {
			j.doubt("sensor", fmt.Sprintf("%.40q is not true or false, and is ignored", text))
		}
	}
	if v.Top == flatTop {
		j.doubt("top", flatTopDoubt)
	}
}

// doubt keeps a warning about a property, unless the layer has drawn it, or enough, already.
func (j *judge) doubt(name, text string) {
	const most = 32 // one for each layer name that there is room for
	if doubt := "property " + name + ": " + text; len(j.doubts) < most && !slices.Contains(j.doubts, doubt) {
		j.doubts = append(j.doubts, doubt)
	}
}

// number returns a property that is a finite number.
func (it Item) number(key string) (value float32, ok bool) {
	text, _ := it.lookup(key)
	if text == "" || len(text) > maxList {
		return 0, false
	}
	f, err := strconv.ParseFloat(text, 32)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return 0, false
	}
	return float32(f), true
}

func parseBool(text string) (bool, error) { return table.ParseBool(text[:min(len(text), maxList)]) }

func saysYes(text string) bool {
	if text == "" { // as it is for nearly every item
		return false
	}
	value, _ := parseBool(text)
	return value
}

func (j *judge) defineLayers(list string) (layers.Mask, error) {
	mask, doubts, err := defineLayers(&j.names, list)
	for _, doubt := range doubts {
		j.doubt("layers", doubt)
	}
	return mask, err
}

// mask reads a property that stands for a mask. It returns the fallback if that is absent or bad.
func (j *judge) mask(it *Item, name string, fallback layers.Mask, parse func(string) (layers.Mask, error)) (layers.Mask, error) {
	value, _ := it.lookup(name)
	switch {
	case value == "":
		return fallback, nil
	case len(value) > maxList:
		return fallback, fmt.Errorf("property %s is longer than %d bytes", name, maxList)
	}
	m, ok := j.masks[property{name, value}]
	if !ok {
		var err error
		if m, err = parse(value); err != nil {
			return fallback, fmt.Errorf("property %s: %w", name, err)
		}
		j.masks[property{name, value}] = m
	}
	return m, nil
}

func parseFloors(list string) (layers.Mask, error) {
	var floors layers.Mask
	// Tiled puts commas between the flags of an enum.
	for text := range strings.SplitSeq(strings.ReplaceAll(list, ",", "|"), "|") {
		floor, err := parseFloor(text)
		if err != nil {
			return 0, err
		}
		floors |= floor
	}
	return floors, nil
}

func parseFloor(text string) (layers.Mask, error) {
	n, err := strconv.ParseUint(strings.TrimSuffix(strings.TrimSpace(text), ".0"), 10, 8) // as scripts write it
	floor := layers.Floor(n)
	if errors.Join(err, floor.Validate()) != nil {
		return 0, fmt.Errorf("%.40q is not a floor from 0 to %d", text, layers.Floors-1)
	}
	return layers.On(floor), nil
}
