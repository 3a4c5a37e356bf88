package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRowsAgreeWithAListOfFlags(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows Rows
	var flags [Batch]bool
	for range 500 {
		lo := random.Int32N(Batch)
		hi := min(lo+random.Int32N(3*wordBits), Batch)
		var run Rows
		run.AddRun(lo, hi)
		adds := random.IntN(2) == 0
		if adds {
			rows.AddAll(&run)
		} else {
			rows.RemoveAll(&run)
		}
		Fill(flags[lo:hi], adds)
		one, other := random.Int32N(Batch), random.Int32N(Batch)
		rows.Add(one)
		flags[one] = true
		rows.Remove(other)
		flags[other] = false

		var want []int32
		for row := range int32(Batch) {
			if flags[row] {
				want = append(want, row)
			}
			if rows.Has(row) != flags[row] {
				t.Fatalf("Has(%d) = %v", row, rows.Has(row))
			}
		}
		if got := Portable().AppendRows(nil, &rows, 0); !slices.Equal(got, want) {
			t.Fatalf("rows are %v, want %v", got, want)
		}
		first, _ := slices.BinarySearch(want, lo)
		if got := slices.Collect(rows.From(int(lo))); !slices.Equal(got, want[first:]) {
			t.Fatalf("rows from %d are %v, want %v", lo, got, want[first:])
		}
	}
}

func TestMarkedRowsTakesOneBitOfEachMark(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var marks [Batch]uint8
	for i := range marks {
		marks[i] = uint8(random.Uint32())
	}
	for bit := range uint(8) {
		rows := MarkedRows(&marks, Batch, bit)
		for row, mark := range marks {
			if rows.Has(int32(row)) != (mark>>bit&1 != 0) {
				t.Fatalf("row %d is wrong for bit %d of %08b", row, bit, mark)
			}
		}
	}
}
