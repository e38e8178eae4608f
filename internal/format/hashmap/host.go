package hashmap

import (
	"cmp"
	"math"
	"math/bits"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// Index returns the Heads and Links of a Table whose entries have those finished hashes. Its Count and Used are
// their number, and its Free is 0.
func Index(hashes []uint32) (heads []uint32, links []uint64) {
	if len(hashes) == 0 {
		return nil, nil
	}
	heads, links = make([]uint32, 1<<bits.Len(uint(len(hashes)-1))), make([]uint64, len(hashes))
	for i, hash := range hashes {
		Chain(heads, links, i, hash)
	}
	return heads, links
}

// Hash adds a key of the host's to a hash.
func Hash(h uint32, key reflect.Value) uint32 {
	switch kind := key.Kind(); {
	case kind == reflect.String:
		return String(h, key.String())
	case key.CanInt():
		return Word(h, uint64(key.Int()))
	case key.CanUint():
		return Word(h, key.Uint())
	case kind == reflect.Bool && key.Bool():
		return Word(h, 1)
	case kind == reflect.Bool:
		return Word(h, 0)
	case key.CanFloat():
		return float(h, key.Float(), kind == reflect.Float32)
	case key.CanComplex():
		c, single := key.Complex(), kind == reflect.Complex64
		return float(float(h, real(c), single), imag(c), single)
	case kind == reflect.Interface && !key.IsNil():
		return Hash(h, key.Elem())
	case kind == reflect.Array:
		for i := range key.Len() {
			h = Hash(h, key.Index(i))
		}
	case kind == reflect.Struct:
		for i := range key.NumField() {
			if field := key.Field(i); field.CanInterface() || key.Type().Field(i).Name != "_" {
				h = Hash(h, field)
			}
		}
	}
	return h
}

func float(h uint32, x float64, single bool) uint32 {
	if single {
		return Float32(h, math.Float32bits(float32(x)))
	}
	return Float64(h, math.Float64bits(x))
}

// TypeOf returns a struct type with the layout of the Table for a map type.
func TypeOf(m reflect.Type) reflect.Type {
	var fields []reflect.StructField
	for field := range reflect.TypeFor[Table[byte, byte]]().Fields() {
		fields = append(fields, reflect.StructField{Name: field.Name, Type: field.Type})
	}
	fields[KeysField].Type, fields[ValuesField].Type = reflect.SliceOf(m.Key()), reflect.SliceOf(m.Elem())
	return reflect.StructOf(fields)
}

// Of returns a copy of a map of the host's, as a value of the type that TypeOf gives. The map has at most MaxEntries,
// and does not come from an unexported field.
func Of(m reflect.Value) unsafe.Pointer {
	n := m.Len()
	keys, values := reflect.MakeSlice(reflect.SliceOf(m.Type().Key()), n, n), reflect.MakeSlice(reflect.SliceOf(m.Type().Elem()), n, n)
	for i, entries := 0, m.MapRange(); i < n && entries.Next(); i++ {
		keys.Index(i).SetIterKey(entries)
		values.Index(i).SetIterValue(entries)
	}
	if keys.Type().Elem().Kind() == reflect.Pointer {
		keys, values = byAddress(keys, values)
	}
	// Elements of no size let these slices stand for any others: the collector needs only their pointers.
	t := &Table[struct{}, struct{}]{
		Count: n, Used: n,
		Keys: unsafe.Slice((*struct{})(keys.UnsafePointer()), n), Values: unsafe.Slice((*struct{})(values.UnsafePointer()), n),
	}
	t.Heads, t.Links = Index(hashAll(keys))
	return unsafe.Pointer(t)
}

// byAddress sorts entries whose keys are pointers, for [Guessed].
func byAddress(keys, values reflect.Value) (sortedKeys, sortedValues reflect.Value) {
	n := keys.Len()
	addresses, order := unsafe.Slice((*uintptr)(keys.UnsafePointer()), n), make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(addresses[i], addresses[j]) })
	sortedKeys, sortedValues = reflect.MakeSlice(keys.Type(), n, n), reflect.MakeSlice(values.Type(), n, n)
	for to, from := range order {
		sortedKeys.Index(to).Set(keys.Index(from))
		sortedValues.Index(to).Set(values.Index(from))
	}
	return sortedKeys, sortedValues
}

// hashAll returns the finished hashes of a slice of keys. The bytes of strings lie all over memory, so many keys take
// all cores.
func hashAll(keys reflect.Value) []uint32 {
	const least = 1 << 14 // keys for a goroutine
	hashes := make([]uint32, keys.Len())
	step := max(least, len(hashes)/runtime.GOMAXPROCS(0)+1)
	part := func(first int) {
		for i := first; i < min(len(hashes), first+step); i++ {
			hashes[i] = Finish(Hash(Seed, keys.Index(i)), 0)
		}
	}
	var others sync.WaitGroup
	for first := step; first < len(hashes); first += step {
		others.Go(func() { part(first) })
	}
	part(0)
	others.Wait()
	return hashes
}

// Fill adds a table's entries to m. The table is in the host's memory, and of the type that TypeOf gives.
func Fill(m reflect.Value, table unsafe.Pointer) {
	t := (*Table[struct{}, struct{}])(table)
	keys := reflect.SliceAt(m.Type().Key(), unsafe.Pointer(unsafe.SliceData(t.Keys)), t.Used)
	values := reflect.SliceAt(m.Type().Elem(), unsafe.Pointer(unsafe.SliceData(t.Values)), t.Used)
	for i, link := range t.Links[:t.Used] {
		if Live(link) {
			m.SetMapIndex(keys.Index(i), values.Index(i))
		}
	}
}
