package eval

import (
	"go/types"
	"slices"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"
)

// find returns the key by which a map of type t knows an entry, and the entry if it has one. Even a nil map refuses a
// key that cannot be hashed.
func (m *Machine) find(t types.Type, o *Object, key Value, write bool) (string, *Entry) {
	m.spend(10)
	k := string(m.key(nil, t.Underlying().(*types.Map).Key(), key))
	if o == nil {
		return k, nil
	}
	m.touch(o, write)
	m.note(spot{o, entrySpot, k}, write)
	if i, ok := o.index[k]; ok {
		return k, o.entries[i]
	}
	return k, nil
}

// lookup returns the value, and then whether it was found.
func (m *Machine) lookup(t types.Type, o *Object, key Value) Value {
	if _, e := m.find(t, o, key, false); e != nil {
		return append(slices.Clone(e.Value), boolean(true))
	}
	return make(Value, m.words(t.Underlying().(*types.Map).Elem())+1)
}

func (m *Machine) insert(o *Object, key, v Value) {
	k, e := m.find(m.notNil(Word{To: o}).To.Type, o, key, true)
	if e == nil {
		if m.note(spot{o, keysSpot, ""}, true); o.index == nil {
			o.index = map[string]int{}
		}
		e = &Entry{Key: m.newObject(Memory, nil, int64(8*len(key))).Words, Value: m.newObject(Memory, nil, int64(8*len(v))).Words}
		o.index[k], o.entries = len(o.entries), append(o.entries, e)
	}
	copy(e.Key, key)
	copy(e.Value, v)
}

func (m *Machine) delete(t types.Type, o *Object, key Value) {
	if k, e := m.find(t, o, key, true); e != nil {
		m.note(spot{o, keysSpot, ""}, true)
		o.entries[o.index[k]] = nil
		delete(o.index, k)
	}
}

func (m *Machine) clearMap(o *Object) {
	if m.count(o) > 0 {
		for _, e := range o.Entries() {
			m.delete(o.Type, o, e.Key)
		}
		o.entries, o.index = nil, nil // with the keys that are NaN
	}
}

func (m *Machine) count(o *Object) int {
	if o == nil {
		return 0
	}
	m.touch(o, false)
	m.note(spot{o, keysSpot, ""}, false)
	return len(o.index)
}

// next gives whether there is more, a key and a value. The last word of an iterator is its place.
func (c *code) next(n *ssa.Next, out operand) op {
	m, iterator, parts := c.m, c.operand(n.Iter), n.Type().(*types.Tuple)
	keyWords := m.words(parts.At(1).Type())
	set := func(fr *frame, key, v Value) {
		result := fr.get(out)
		result[0] = boolean(true)
		copy(result[1:1+keyWords], key) // go/ssa gives one word to a part that the loop ignores
		copy(result[1+keyWords:], v)
	}
	if n.IsString {
		return func(fr *frame) {
			it := fr.get(iterator)
			if fr.words[out.from] = boolean(it[2].N < it[1].N); it[2].N < it[1].N {
				r, size := utf8.DecodeRuneInString(m.text(Value{it[0].plus(int64(it[2].N)), {N: min(it[1].N-it[2].N, utf8.UTFMax)}}))
				set(fr, it[2:], Value{{N: uint64(r)}})
				it[2].N += uint64(size)
			}
		}
	}
	ordered := carriesOrder(n.Block())
	return func(fr *frame) {
		it := fr.get(iterator)
		if e := m.nextEntry(it, ordered); e != nil {
			set(fr, e.Key, e.Value)
		} else {
			fr.words[out.from] = boolean(false)
		}
	}
}
