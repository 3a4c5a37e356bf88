// Package unit knows the unit of each column of Salvo's tables, and the ways
// that people write it in a heading.
package unit

import (
	"slices"
	"strings"
)

// A Unit is what a column's values are measured in.
type Unit uint8

// None is the unit of a column of names or words.
const None Unit = 0

const (
	length Unit = iota + 1
	speed
	acceleration
	seconds
	perSecond
	perMinute
	degrees
	degreesPerSecond
	degreesPerSpeed
	poundsPerSquareInch
	points
	pointsPerLength
	count
	share
	factor
	yesOrNo
	foreign // of no column
)

// Of returns the unit of a column. A column's name has one meaning in all tables.
func Of(column string) Unit {
	switch column {
	case "x", "y", "dx", "dy", "x1", "y1", "x2", "y2", "points", "radius", "top", "height",
		"range", "falloff_start", "falloff_end", "blast_radius", "blast_inner", "muzzle_height":
		return length
	case "speed", "rest_speed", "vx", "vy", "climb", "muzzle_climb":
		return speed
	case "accel_x", "accel_y", "gravity":
		return acceleration
	case "lifetime", "fuse", "rehit", "reload", "draw_time", "burst_pause", "charge_time":
		return seconds
	case "drag":
		return perSecond
	case "rpm":
		return perMinute
	case "angle", "ricochet_angle", "spread", "bloom", "bloom_max":
		return degrees
	case "spin", "bloom_decay":
		return degreesPerSecond
	case "move_spread":
		return degreesPerSpeed
	case "bc":
		return poundsPerSquareInch
	case "damage", "blast_damage", "penetration", "cost":
		return points
	case "cost_per_metre":
		return pointsPerLength
	case "bounces", "fragments", "magazine", "pellets", "burst", "reload_rounds":
		return count
	case "inherit", "falloff", "damage_loss", "speed_loss", "restitution",
		"speed_bonus", "damage_bonus", "charge_speed", "charge_damage":
		return share
	case "damage_scale", "mach", "cd":
		return factor
	case "bounce", "reflect", "sticky", "body", "sensor", "reload_in_hand", "cook":
		return yesOrNo
	}
	return None
}

// spellings returns the ways to write u, with spaces only between them. Messages use the first.
func (u Unit) spellings() string {
	return [...]string{
		length:              "m metre metres meter meters u unit units",
		speed:               "m/s mps m/sec u/s units/s metrespersecond meterspersecond",
		acceleration:        "m/s² m/s2 m/s^2 m/s/s mps2 u/s² u/s2 units/s² units/s2",
		seconds:             "seconds s sec secs second",
		perSecond:           "1/s /s s-1 s^-1 s⁻¹ persecond",
		perMinute:           "rounds/min rpm /min 1/min rds/min shots/min perminute roundsperminute shotsperminute",
		degrees:             "degrees ° º deg degree",
		degreesPerSecond:    "degrees/s °/s º/s deg/s degreespersecond",
		degreesPerSpeed:     "degrees·s/m °·s/m °s/m deg·s/m degs/m °perm/s degperm/s degreesperm/s",
		poundsPerSquareInch: "lb/in² lb/in2 lb/in^2",
		points:              "points pts hp hitpoints health",
		pointsPerLength:     "points/m pts/m 1/m /m",
		count:               "pieces count # pcs rounds rds shots times",
		share:               "fractions fraction share ratio 0-1 0–1 0..1",
		factor:              "factors factor multiplier ratio × x",
		yesOrNo:             "yes/no y/n true/false 1/0 0/1 bool boolean",
		foreign:             "ms min minutes frames ticks mm cm km in ft yd px pixels tiles ft/s fps km/h mph rad mrad moa % percent hz $ € £ ¥",
	}[u]
}

func (u Unit) String() string {
	if u == None {
		return "no unit"
	}
	usual, _, _ := strings.Cut(u.spellings(), " ")
	return usual
}

// Is reports whether text, in brackets or not, is a way to write u.
func (u Unit) Is(text string) bool { return u.isSpelled(bare(text)) }

// Known reports whether text is a unit, be it of no column.
func Known(text string) bool {
	spelling := bare(text)
	for u := range foreign + 1 {
		if u.isSpelled(spelling) {
			return true
		}
	}
	return false
}

func (u Unit) isSpelled(spelling string) bool {
	all := u.spellings()
	// The first test is much the quicker, and nearly always fails.
	return strings.Contains(all, spelling) && slices.Contains(strings.Fields(all), spelling)
}

// bare returns "(in m / s)" as "m/s".
func bare(text string) string {
	text = strings.ToLower(strings.Trim(text, "()[] "))
	return strings.ReplaceAll(strings.TrimPrefix(text, "in "), " ", "")
}
