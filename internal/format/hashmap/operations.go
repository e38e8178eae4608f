package hashmap

// These are Go's operations on maps, for the translator to lower. It computes a key's hash itself, and passes it
// unfinished, with the sum of its pointers' distances.

// maxHint bounds the room that make takes on the strength of its hint alone.
const maxHint = 1 << 10

// Make is make(map[K]V, hint).
func Make[K comparable, V any](hint int, mask uint32) *Table[K, V] {
	t := &Table[K, V]{Mask: mask}
	if hint > 0 {
		room := 4
		for room < min(hint, maxHint) {
			room *= 2
		}
		t.Heads, t.Links, t.Keys, t.Values = make([]uint32, room), make([]uint64, room), make([]K, room), make([]V, room)
	}
	return t
}

// Len is len(t).
func Len[K comparable, V any](t *Table[K, V]) int {
	if t == nil {
		return 0
	}
	return t.Count
}

// find returns the number of key's entry, or -1.
func find[K comparable, V any](t *Table[K, V], key K, hash uint32) int {
	for next := t.Heads[int(hash)&(len(t.Heads)-1)]; next != 0; {
		i := int(next - 1)
		link := t.Links[i]
		if uint32(link>>32) == hash && t.Keys[i] == key {
			return i
		}
		next = uint32(link)
	}
	return -1
}

// Lookup is t[key], with its comma-ok.
func Lookup[K comparable, V any](t *Table[K, V], key K, h, pointers uint32) (value V, ok bool) {
	if t != nil && t.Count > 0 {
		if i := find(t, key, Finish(h, pointers&t.Mask)); i >= 0 {
			return t.Values[i], true
		}
	}
	return value, false
}

// Unhashed returns how many entries to bisect for a key that is a pointer: all of them, if they have one hash.
func Unhashed[K comparable, V any](t *Table[K, V]) int {
	if t == nil || t.Mask != 0 {
		return 0
	}
	return t.Used
}

// Guessed is Lookup that first tries the entry that bisection has found. The host sorts its pointers by address, and a
// device mostly keeps their order, though nothing promises that.
func Guessed[K comparable, V any](t *Table[K, V], key K, h, pointers uint32, i int) (value V, ok bool) {
	if i < Unhashed(t) && Live(t.Links[i]) && t.Keys[i] == key {
		return t.Values[i], true
	}
	return Lookup(t, key, h, pointers)
}

// Assign is t[key] = value, for a map that is not nil. As in Go, the new key replaces an equal one.
func Assign[K comparable, V any](t *Table[K, V], key K, h, pointers uint32, value V) {
	hash, i := Finish(h, pointers&t.Mask), -1
	if t.Count > 0 {
		i = find(t, key, hash)
	}
	if i < 0 {
		if i = t.Free - 1; i >= 0 {
			t.Free = int(t.Links[i])
		} else {
			if i = t.Used; i == len(t.Links) {
				grow(t)
			}
			t.Used++
		}
		Chain(t.Heads, t.Links, i, hash)
		t.Count++
	}
	t.Keys[i], t.Values[i] = key, value
}

// grow doubles the room of a table that is full.
func grow[K comparable, V any](t *Table[K, V]) {
	room := max(2*t.Used, 4)
	if room > MaxEntries {
		panic("out of memory: a map has more entries than a device can number")
	}
	heads, links, keys, values := make([]uint32, room), make([]uint64, room), make([]K, room), make([]V, room)
	for i, link := range t.Links {
		Chain(heads, links, i, uint32(link>>32))
		keys[i], values[i] = t.Keys[i], t.Values[i]
	}
	t.Heads, t.Links, t.Keys, t.Values = heads, links, keys, values
}

// Delete is delete(t, key).
func Delete[K comparable, V any](t *Table[K, V], key K, h, pointers uint32) {
	if t == nil || t.Count == 0 {
		return
	}
	hash := Finish(h, pointers&t.Mask)
	i := find(t, key, hash)
	if i < 0 {
		return
	}
	head, after := &t.Heads[int(hash)&(len(t.Heads)-1)], uint32(t.Links[i])
	if before := int(*head - 1); before == i {
		*head = after
	} else {
		for int(uint32(t.Links[before])-1) != i {
			before = int(uint32(t.Links[before]) - 1)
		}
		t.Links[before] = t.Links[before]>>32<<32 | uint64(after)
	}
	t.Links[i], t.Free = uint64(t.Free), i+1
	t.Count--
}

// Clear is clear(t).
func Clear[K comparable, V any](t *Table[K, V]) {
	if t != nil {
		clear(t.Heads)
		t.Count, t.Used, t.Free = 0, 0, 0
	}
}

// End returns the number at which a range over t stops. Go may skip the entries that the loop adds, and a loop that
// adds one in each iteration must end.
func End[K comparable, V any](t *Table[K, V]) int {
	if t == nil {
		return 0
	}
	return t.Used
}

// Next returns the first entry that is in the map, from number i up to end, or end if there is none.
func Next[K comparable, V any](t *Table[K, V], i, end int) int {
	for ; i < end && i < t.Used; i++ {
		if Live(t.Links[i]) {
			return i
		}
	}
	return end
}

// Key returns the key of entry i.
func Key[K comparable, V any](t *Table[K, V], i int) K { return t.Keys[i] }

// Value returns the value of entry i.
func Value[K comparable, V any](t *Table[K, V], i int) V { return t.Values[i] }
