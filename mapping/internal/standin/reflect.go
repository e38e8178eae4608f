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
func DeepEqual(x, y any) bool { return deepEqual(reflect.ValueOf(x), reflect.ValueOf(y), nil) }

// A comparison is of two pointers or slices. It is within an outer one.
type comparison struct {
	of    reflect.Type
	x, y  uintptr
	n     int
	outer *comparison
}

// repeats reports whether c is within itself, and so in a cycle.
func (c *comparison) repeats() bool {
	for o := c.outer; o != nil; o = o.outer {
		if o.x == c.x && o.y == c.y && o.n == c.n && o.of == c.of {
			return true
		}
	}
	return false
}

func deepEqual(x, y reflect.Value, outer *comparison) bool {
	if !x.IsValid() || !y.IsValid() {
		return x.IsValid() == y.IsValid()
	}
	if x.Type() != y.Type() {
		return false
	}
	switch kind := x.Kind(); kind {
	case reflect.Pointer, reflect.Slice:
		c := comparison{x.Type(), x.Pointer(), y.Pointer(), 1, outer}
		if x.IsNil() != y.IsNil() {
			return false
		} else if kind == reflect.Pointer {
			return c.x == c.y || c.repeats() || deepEqual(x.Elem(), y.Elem(), &c)
		}
		c.n = x.Len()
		return c.n == y.Len() && (c.x == c.y || c.repeats() || equalElements(x, y, &c))
	case reflect.Array:
		return equalElements(x, y, outer)
	case reflect.Interface:
		return deepEqual(x.Elem(), y.Elem(), outer)
	case reflect.Struct:
		for i := range x.NumField() {
			if !deepEqual(x.Field(i), y.Field(i), outer) {
				return false
			}
		}
		return true
	case reflect.Map:
		return x.IsNil() == y.IsNil() && x.Len() == y.Len() && equalMaps(x, y, outer)
	default:
		return equalLeaves(x, y, kind)
	}
}

func equalElements(x, y reflect.Value, outer *comparison) bool {
	for i := range x.Len() {
		if !deepEqual(x.Index(i), y.Index(i), outer) {
			return false
		}
	}
	return true
}

// equalMaps cannot see that x and y are one map, which is deeply equal to itself whatever it holds.
func equalMaps(x, y reflect.Value, outer *comparison) bool {
	for _, k := range x.MapKeys() {
		switch v := x.MapIndex(k); {
		case v.IsValid() && deepEqual(v, y.MapIndex(k), outer):
		case v.IsValid() && deepEqual(v, v, outer):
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
