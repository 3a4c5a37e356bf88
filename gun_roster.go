package salvo

import (
	"cmp"
	"maps"
	"slices"
)

// A roster keeps the holders' loadouts, and lists them in order of holder. It puts
// the list right only when that is read, so that a change does not cost its length.
type roster struct {
	byHolder map[Holder]*loadout
	listed   []*loadout // in order
	joined   []*loadout // since then, in any order
	left     int        // how many of both have been removed
}

func (r *roster) add(l *loadout) {
	if r.byHolder == nil {
		r.byHolder = map[Holder]*loadout{}
	}
	r.byHolder[l.holder] = l
	r.joined = append(r.joined, l)
}

func (r *roster) remove(l *loadout) {
	delete(r.byHolder, l.holder)
	if r.left++; r.left > len(r.byHolder) { // or a world that is never stepped would keep them all
		r.inOrder()
	}
}

// inOrder returns the loadouts, which are valid until the next change.
func (r *roster) inOrder() []*loadout {
	if r.left > 0 {
		removed := func(l *loadout) bool { return r.byHolder[l.holder] != l }
		r.listed, r.joined = slices.DeleteFunc(r.listed, removed), slices.DeleteFunc(r.joined, removed)
		r.left = 0
	}
	slices.SortFunc(r.joined, compareHolders)

	// Merge from the back, so that nothing is overwritten before it has moved.
	old := r.listed
	r.listed = append(r.listed, r.joined...)
	for i := len(r.listed) - 1; len(r.joined) > 0; i-- {
		from := &r.joined
		if len(old) > 0 && old[len(old)-1].holder > r.joined[len(r.joined)-1].holder {
			from = &old
		}
		last := len(*from) - 1
		r.listed[i], *from = (*from)[last], (*from)[:last]
	}
	return r.listed
}

// sorted returns a copy of the list. It only reads the roster.
func (r *roster) sorted() []*loadout {
	return slices.SortedFunc(maps.Values(r.byHolder), compareHolders)
}

func compareHolders(a, b *loadout) int { return cmp.Compare(a.holder, b.holder) }

// replace makes the roster that of some loadouts, which are in order.
func (r *roster) replace(loadouts []*loadout) {
	clear(r.byHolder)
	r.listed, r.joined, r.left = r.listed[:0], r.joined[:0], 0
	for _, l := range loadouts {
		r.add(l)
	}
	r.listed, r.joined = r.joined, r.listed
}
