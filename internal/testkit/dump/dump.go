// Package dump writes values as text, for the tests of stored samples. It leaves out
// fields that are zero, so that the text stays the same when a struct gains one.
package dump

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/salvo-sim/salvo/spatial"
)

// Fields returns every exported field of v that is not zero, however deep it lies.
func Fields(v any) string {
	switch v := v.(type) {
	case spatial.Shape:
		return fmt.Sprintf("%v %v r%g", v.Form(), v.AppendPoints(nil), v.Radius())
	case fmt.Stringer:
		return v.String()
	case string, []byte:
		return fmt.Sprintf("%q", v)
	}
	var parts []string
	switch value := reflect.ValueOf(v); value.Kind() {
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.IsExported() && !member.IsZero() {
				parts = append(parts, field.Name+" "+Fields(member.Interface()))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case reflect.Slice:
		for _, element := range value.Seq2() {
			parts = append(parts, Fields(element.Interface()))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return fmt.Sprint(v)
}
