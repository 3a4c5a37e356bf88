package systems

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salvo-sim/salvo/components"
)

// Some rows have no touches, and some touches are of projectiles that are not among the rows.
func TestEachRowIsGivenItsOwnTouchesAndTheirPlace(t *testing.T) {
	var m memory
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		ids, all := []components.ID{components.NewID(1, 0)}, []Touch(nil)
		for n := range uint32(60) {
			id := components.NewID(uint64(n/20)<<32|2, n%20)
			if random.IntN(4) > 0 {
				ids = append(ids, id)
			}
			for range random.IntN(2+int(seed%5)) - 1 {
				all = append(all, Touch{ID: id, Spent: random.Float32()})
			}
		}
		ids = ids[random.IntN(len(ids)):]

		m.begin(all, ids)
		for row, id := range ids {
			want := slices.DeleteFunc(slices.Clone(all), func(touch Touch) bool { return touch.ID != id })
			if got := m.of(int32(row)); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %v has the touches %v, want %v", seed, id, got, want)
			}
			earlier := slices.DeleteFunc(slices.Clone(m.touches), func(touch Touch) bool { return touch.ID.Compare(id) >= 0 })
			if start := m.spanOf(int32(row)).start; int(start) != len(earlier) {
				t.Fatalf("seed %d: the touches of %v start at %d, want %d", seed, id, start, len(earlier))
			}
		}
	}
}
