package table

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"github.com/salvo-sim/salvo/internal/load/label"
)

// A column ties a heading to a field of the struct being filled.
// A struct has at most 64.
type column struct {
	name     string
	required bool
	verbatim bool
	field    reflect.Value
	form     form
	position int // among a record's cells

	// The first of the columns that fill one struct field validates it.
	group      reflect.Value
	groupNames []string
}

const absent = -1

// A form is the way that a field is written in a table.
type form uint8

const (
	asString form = iota
	asBool
	asNumber
	asList
	asGroup // a column for each field of a struct
	asText  // whatever its UnmarshalText reads
)

func formOf(field reflect.Value) form {
	switch {
	case reflect.PointerTo(field.Type()).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return asText
	case field.CanFloat(), field.CanInt(), field.CanUint():
		return asNumber
	case field.Kind() == reflect.Bool:
		return asBool
	case field.Kind() == reflect.Slice:
		return asList
	case field.Kind() == reflect.Struct:
		return asGroup
	}
	return asString
}

type validator interface{ Validate() error }

// bind returns the columns that the tags of *target name.
func bind[T any](target *T) []column {
	return appendColumns(nil, reflect.ValueOf(target).Elem())
}

func appendColumns(columns []column, v reflect.Value) []column {
	for info, field := range v.Fields() {
		if info.Anonymous {
			columns = appendColumns(columns, field)
			continue
		}
		tag, option, _ := strings.Cut(info.Tag.Get("table"), ",")
		names := strings.Fields(tag)
		for i, name := range names {
			c := column{name: name, required: option == "required", verbatim: option == "verbatim", field: field, position: absent}
			if formOf(field) == asGroup {
				c.field = field.Field(i)
				if i == 0 {
					c.group, c.groupNames = field, names
				}
			}
			c.form = formOf(c.field)
			columns = append(columns, c)
		}
	}
	return columns
}

func (c *column) cell(cells []string) string { return cellAt(cells, c.position) }

func cellAt(cells []string, position int) string {
	if position == absent || position >= len(cells) {
		return ""
	}
	return cells[position]
}

// validateGroup lays a struct's fault on the column with the largest magnitude.
func (c *column) validateGroup() (name string, err error) {
	if !c.group.IsValid() {
		return "", nil
	}
	if err = validate(c.group); err == nil {
		return "", nil
	}
	largest := 0
	for i := range c.groupNames {
		if math.Abs(c.group.Field(i).Float()) > math.Abs(c.group.Field(largest).Float()) {
			largest = i
		}
	}
	return c.groupNames[largest], err
}

func validate(v reflect.Value) error {
	if v, ok := reflect.TypeAssert[validator](v.Addr()); ok {
		return v.Validate()
	}
	return nil
}

func (r *Row) set(c *column, cell string) error {
	if !c.field.CanFloat() { // which keeps every digit
		cell = r.table.asShown(cell)
	}
	switch {
	case !c.field.CanSet():
		return nil
	case c.form == asText:
		text, _ := reflect.TypeAssert[encoding.TextUnmarshaler](c.field.Addr()) // formOf has seen to that
		return text.UnmarshalText([]byte(cell))
	case c.form == asNumber:
		return r.setNumber(c, c.field, cell)
	case c.form == asList:
		return r.setList(c, cell)
	case c.form == asBool:
		value, err := ParseBool(cell)
		c.field.SetBool(value)
		return err
	case !c.verbatim:
		cell = label.Compose(cell)
	}
	c.field.SetString(strings.Clone(cell)) // or it would keep the whole file alive
	return nil
}

// ParseBool reads true or false in the ways that people write them.
func ParseBool(cell string) (bool, error) {
	switch strings.ToLower(cell) {
	case "true", "t", "yes", "y", "on", "1", "1.0", "1,0", "wahr", "vrai", "verdadero":
		return true, nil
	case "false", "f", "no", "n", "off", "0", "0.0", "0,0", "falsch", "faux", "falso":
		return false, nil
	}
	return false, fmt.Errorf("%s is not true or false, yes or no, 1 or 0", quote(cell))
}

func (r *Row) setNumber(c *column, field reflect.Value, cell string) error {
	plain, err := r.plainNumber(c, cell)
	if err != nil {
		return err
	}
	if field.CanFloat() {
		f, err := parseFloat(cell, plain, field.Type().Bits())
		if err != nil {
			return err
		}
		field.SetFloat(f)
	} else if err := setWhole(field, plain); err != nil {
		return fmt.Errorf("%s %w", quote(cell), err)
	}
	return validate(field)
}

func parseFloat(cell, plain string, bits int) (float64, error) {
	f, err := strconv.ParseFloat(plain, bits)
	if err != nil {
		return 0, fmt.Errorf("%s %w", quote(cell), errTooLarge)
	}
	return f, nil
}

func setWhole(field reflect.Value, plain string) error {
	negative, magnitude, err := parseWhole(plain)
	switch {
	case err != nil:
		return err
	case field.CanUint() && negative:
		return errNegative
	case field.CanUint() && !field.OverflowUint(magnitude):
		field.SetUint(magnitude)
	case field.CanUint() || magnitude > math.MaxInt32: // so that an int is read alike on every machine
		return errTooLarge
	case negative:
		field.SetInt(-int64(magnitude))
	default:
		field.SetInt(int64(magnitude))
	}
	return nil
}

func (r *Row) setList(c *column, cell string) error {
	items := splitList(cell)
	r.table.listed += len(items)
	switch {
	case len(items) == 0:
		return fmt.Errorf("%s lists no numbers", quote(cell))
	case r.table.listed > maxListed:
		r.table.abandoned = true
		return fmt.Errorf("the table lists more than %d numbers", maxListed)
	case mayBePairs(items) && r.table.survey() != decimalComma:
		return fmt.Errorf("%s is ambiguous: put only spaces or | between numbers, and write decimals with a point", quote(cell))
	}
	list := reflect.MakeSlice(c.field.Type(), len(items), len(items))
	for i, item := range items {
		if err := r.setNumber(c, list.Index(i), item); err != nil {
			return err
		}
	}
	c.field.Set(list)
	return nil
}

func splitList(cell string) []string {
	return strings.FieldsFunc(cell, func(r rune) bool { return r == '|' || unicode.IsSpace(r) })
}

// mayBePairs reports whether a list could be "x,y x,y", as SVG and Tiled write
// points, as well as numbers with decimal commas.
func mayBePairs(items []string) bool {
	for _, item := range items {
		if !strings.Contains(item, ",") {
			return false
		}
	}
	return true
}
