// Package rule describes a broken rule of an arsenal closely enough that a
// loader can point at the cell that broke it.
package rule

import "fmt"

// The tables of an arsenal.
const (
	Projectiles = "projectiles"
	Materials   = "materials"
	Weapons     = "weapons"
)

// The limits past which a loader need read no further.
const (
	MaxEntries     = 4096 // in each table
	MaxCurvePoints = 1024
	MaxProblems    = 100 // that one error lists
)

// A Violation is a value that breaks a rule.
type Violation struct {
	Table  string
	Index  int    // of the entry in its table, from 0
	Name   string // of the entry
	Point  int    // of the entry's drag curve, from 1, if the value is in one
	Column string
	Err    error
}

func (v *Violation) Error() string {
	column := v.Column
	if v.Point > 0 {
		column = fmt.Sprintf("drag_curve point %d, %s", v.Point, column)
	}
	return fmt.Sprintf("%s[%d] %.40q, %s: %v", v.Table, v.Index, v.Name, column, v.Err)
}
