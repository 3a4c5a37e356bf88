package netcode

import "slices"

// A keyedList finds its items by key. They are in no order, so that one comes or goes without
// moving the others. A plain map would allocate for each item of over 128 bytes.
type keyedList[K comparable, Item interface{ key() K }] struct {
	all   []Item
	index map[K]int
}

// find returns an item, which is valid until one is added or removed, or nil.
func (l *keyedList[K, Item]) find(key K) *Item {
	if i, ok := l.index[key]; ok {
		return &l.all[i]
	}
	return nil
}

// add takes an item whose key is new, and returns it as find would.
func (l *keyedList[K, Item]) add(item Item) *Item {
	if l.index == nil {
		l.index = map[K]int{}
	}
	l.index[item.key()] = len(l.all)
	l.all = append(l.all, item)
	return &l.all[len(l.all)-1]
}

func (l *keyedList[K, Item]) remove(key K) {
	i, last := l.index[key], len(l.all)-1
	l.all[i] = l.all[last]
	l.index[l.all[i].key()] = i
	l.all = slices.Delete(l.all, last, last+1)
	delete(l.index, key)
}

func (l *keyedList[K, Item]) clear() {
	clear(l.all) // which lets go of what they point to
	l.all = l.all[:0]
	clear(l.index)
}
