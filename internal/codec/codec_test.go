package codec

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
)

type sample struct {
	count   int
	wide    uint64
	single  float32
	double  float64
	yes, no bool
	name    string
	raw     []byte
	list    []uint16
}

func (s *sample) code(c *Coder) {
	c.Header("TST", 1, 1)
	Uint(c, &s.count, 100)
	Unsigned(c, &s.wide)
	c.Float32s(&s.single)
	c.Float64s(&s.double)
	c.Bools(&s.no, &s.yes)
	c.String(&s.name, 8)
	c.Bytes(&s.raw, 8)
	List(c, &s.list, math.MaxInt32, 1, func(v *uint16) { Unsigned(c, v) })
}

func (s sample) encode() string {
	c := NewWriter(nil)
	s.code(c)
	return string(c.Data())
}

func decode(data string) (s sample, err error) {
	c := NewReader([]byte(data))
	s.code(c)
	return s, c.Finish()
}

func TestRoundTrip(t *testing.T) {
	want := sample{100, math.MaxUint64, -1.1, math.Inf(1), true, false, "name", []byte{0, 255}, []uint16{1, 65535}}
	data := want.encode()
	if got, err := decode(data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	for n := range data {
		if _, err := decode(data[:n]); err == nil {
			t.Errorf("the first %d of %d bytes were accepted", n, len(data))
		}
	}
}

func TestErrorsNamePlaceAndCause(t *testing.T) {
	empty := sample{}.encode()
	for data, want := range map[string]string{
		"XYZ" + empty[3:]:                           `byte 0: does not start with "TST"`,
		"TST\x02" + empty[4:]:                       "has version 2",
		sample{count: 101}.encode():                 "byte 4: 101 is above the limit of 100",
		sample{name: "far too long"}.encode():       "12 is above the limit of 8",
		empty + "!":                                 "1 bytes follow the end",
		empty[:len(empty)-1] + "\xff\xff\xff\xff\a": "a list of 2147483647 cannot fit",
		empty[:5] + strings.Repeat("\xff", 11):      "byte 5: cut short, or a number is malformed",
	} {
		if _, err := decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", data, err, want)
		}
	}
}

func TestEachFormatHasItsOwnVersion(t *testing.T) {
	for data, want := range map[string]string{
		"OUT\x02IN\x01": "inner 1, outer 2, <nil>",
		"OUT\x03IN\x02": "inner 2, outer 3, <nil>",
		"OUT\x01IN\x01": "byte 4: has version 1, but only 2 to 3 can be read",
		"OUT\x02IN\x03": "byte 7: has version 3, but only 1 to 2 can be read",
		"OUT\x02ON\x01": `byte 4: does not start with "IN"`,
	} {
		c := NewReader([]byte(data))
		c.Header("OUT", 2, 3)
		var inner uint8
		c.Nested(func() {
			c.Header("IN", 1, 2)
			inner = c.Version()
		})
		if got := fmt.Sprintf("inner %d, outer %d, %v", inner, c.Version(), c.Finish()); !strings.HasSuffix(got, want) {
			t.Errorf("%q: got %s, want %s", data, got, want)
		}
	}
}
