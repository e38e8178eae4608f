package region

import "reflect"

// HasPointers reports whether a value of type t holds anything that the collector follows.
func HasPointers(t reflect.Type) bool {
	kind := t.Kind()
	if kind == reflect.Array {
		return t.Len() > 0 && HasPointers(t.Elem())
	}
	if kind == reflect.Struct {
		for i := range t.NumField() {
			if HasPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return kind > reflect.Complex128
}
