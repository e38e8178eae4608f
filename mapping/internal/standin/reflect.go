package standin

import "reflect"

// Indirect stands in for reflect.Indirect.
func Indirect(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Pointer {
		return v.Elem()
	}
	return v
}

// Keys serves reflect.Value.MapKeys.
func Keys[K comparable, V any](m map[K]V) []K {
	keys := make([]K, 0, len(m))
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}

// Entry serves reflect.Value.MapIndex.
func Entry[K comparable, V any](m map[K]V, k K) (V, bool) {
	v, ok := m[k]
	return v, ok
}

// DeepEqual stands in for reflect.DeepEqual.
func DeepEqual(x, y any) bool { return deepEqual(reflect.ValueOf(x), reflect.ValueOf(y), new(visits)) }

// Visits are the pairs of pointers or slices that a comparison has come to. Most come to few, and need no record.
type visits struct {
	count int
	seen  map[pair][]reflect.Value // one of each type
}

const unrecorded = 32

type pair struct {
	x, y   uintptr
	length int
}

// settled reports whether a pair of v's type needs no comparing, since its two are the same or it has come before.
func (s *visits) settled(p pair, v reflect.Value) bool {
	if s.count++; p.x == p.y || s.count < unrecorded {
		return p.x == p.y
	} else if s.seen == nil {
		s.seen = map[pair][]reflect.Value{}
	}
	before := s.seen[p]
	for _, other := range before {
		if other.Type() == v.Type() {
			return true
		}
	}
	s.seen[p] = append(before, v)
	return false
}

func deepEqual(x, y reflect.Value, s *visits) bool {
	if !x.IsValid() || !y.IsValid() {
		return x.IsValid() == y.IsValid()
	}
	if x.Type() != y.Type() {
		return false
	}
	switch kind := x.Kind(); kind {
	case reflect.Pointer, reflect.Slice:
		p := pair{x: x.Pointer(), y: y.Pointer()}
		if kind == reflect.Slice {
			p.length = x.Len()
		}
		switch {
		case x.IsNil() != y.IsNil(), kind == reflect.Slice && p.length != y.Len():
			return false
		case s.settled(p, x):
			return true
		case kind == reflect.Pointer:
			return deepEqual(x.Elem(), y.Elem(), s)
		}
		return equalElements(x, y, s)
	case reflect.Array:
		return equalElements(x, y, s)
	case reflect.Interface:
		return deepEqual(x.Elem(), y.Elem(), s)
	case reflect.Struct:
		for i := range x.NumField() {
			if !deepEqual(x.Field(i), y.Field(i), s) {
				return false
			}
		}
		return true
	case reflect.Map:
		return x.IsNil() == y.IsNil() && x.Len() == y.Len() && equalMaps(x, y, s)
	default:
		return equalLeaves(x, y, kind)
	}
}

func equalElements(x, y reflect.Value, s *visits) bool {
	for i := range x.Len() {
		if !deepEqual(x.Index(i), y.Index(i), s) {
			return false
		}
	}
	return true
}

// equalMaps cannot see that x and y are one map, which is deeply equal to itself whatever it holds.
func equalMaps(x, y reflect.Value, s *visits) bool {
	for _, k := range x.MapKeys() {
		switch v := x.MapIndex(k); {
		case v.IsValid() && deepEqual(v, y.MapIndex(k), s):
		case v.IsValid() && deepEqual(v, v, s):
			return false
		default:
			panic("reflect.DeepEqual on a device cannot compare maps that hold a NaN or a function")
		}
	}
	return true
}

func equalLeaves(x, y reflect.Value, kind reflect.Kind) bool {
	switch {
	case kind == reflect.Bool:
		return x.Bool() == y.Bool()
	case kind <= reflect.Int64:
		return x.Int() == y.Int()
	case kind <= reflect.Uintptr:
		return x.Uint() == y.Uint()
	case kind <= reflect.Float64:
		return x.Float() == y.Float()
	case kind <= reflect.Complex128:
		return x.Complex() == y.Complex()
	case kind == reflect.String:
		return x.String() == y.String()
	case kind == reflect.Func || x.IsNil() || y.IsNil():
		return x.IsNil() && y.IsNil()
	}
	panic("reflect.DeepEqual on a device cannot compare channels or unsafe.Pointers")
}
