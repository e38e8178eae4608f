package engine

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// An Assumption is a package-level variable whose initial value a kernel has built in.
type Assumption struct {
	name  string
	parts []part
	maps  []entries
}

// Entries are a map that the variable leads to, and slices of the keys and values that it had. No look-up finds a NaN,
// so those keys are only counted.
type entries struct {
	live, keys, values reflect.Value
	count              int
}

// A part is memory that the variable leads to, and a typed copy of it. The copy keeps alive what it points to, so
// that an equal address is the same object.
type part struct{ live, initial region.Range }

// Assume notes the value of the variable that pointer points to.
func Assume(name string, pointer reflect.Value) *Assumption {
	a := &Assumption{name: name}
	a.follow(pointer, map[region.Range]bool{})
	return a
}

// follow notes the memory behind the pointers, slices and maps in v.
func (a *Assumption) follow(v reflect.Value, seen map[region.Range]bool) {
	kind := v.Kind()
	switch {
	case kind == reflect.Interface && !v.IsNil():
		a.follow(v.Elem(), seen)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			a.follow(v.Field(i), seen)
		}
	case kind == reflect.Array:
		a.followElements(v, seen)
	case kind == reflect.Pointer && !v.IsNil():
		a.note(v.Type().Elem(), v.UnsafePointer(), 1, seen)
	case kind == reflect.Slice && v.Len() > 0:
		a.note(v.Type().Elem(), v.UnsafePointer(), v.Len(), seen)
	case kind == reflect.Map && !v.IsNil():
		a.noteMap(v.Type(), v.UnsafePointer(), seen)
	}
}

func (a *Assumption) noteMap(t reflect.Type, p unsafe.Pointer, seen map[region.Range]bool) {
	if seen[region.Range{Ptr: p}] {
		return
	}
	seen[region.Range{Ptr: p}] = true
	live := reflect.NewAt(t, unsafe.Pointer(&p)).Elem() // it may have come from an unexported field
	e := entries{live, reflect.Zero(reflect.SliceOf(t.Key())), reflect.Zero(reflect.SliceOf(t.Elem())), live.Len()}
	for key, value := range live.Seq2() {
		if key.Equal(key) {
			e.keys, e.values = reflect.Append(e.keys, key), reflect.Append(e.values, value)
		}
	}
	a.maps = append(a.maps, e)
	a.followElements(e.keys, seen)
	a.followElements(e.values, seen)
}

func (e entries) hold() bool {
	now := reflect.New(e.values.Type().Elem()).Elem()
	bytesOf := func(v reflect.Value) []byte {
		return region.Range{Ptr: v.Addr().UnsafePointer(), Size: v.Type().Size()}.Bytes()
	}
	for i := range e.keys.Len() {
		value := e.live.MapIndex(e.keys.Index(i))
		if !value.IsValid() {
			return false
		}
		if now.Set(value); !bytes.Equal(bytesOf(now), bytesOf(e.values.Index(i))) {
			return false
		}
	}
	return e.live.Len() == e.count
}

func (a *Assumption) followElements(v reflect.Value, seen map[region.Range]bool) {
	if region.HasPointers(v.Type().Elem()) {
		for i := range v.Len() {
			a.follow(v.Index(i), seen)
		}
	}
}

func (a *Assumption) note(element reflect.Type, p unsafe.Pointer, n int, seen map[region.Range]bool) {
	r := region.Range{Ptr: p, Size: uintptr(n) * element.Size()}
	if seen[r] {
		return
	}
	seen[r] = true
	live := reflect.SliceAt(element, p, n)
	initial := reflect.MakeSlice(live.Type(), n, n)
	reflect.Copy(initial, live)
	a.parts = append(a.parts, part{r, region.Range{Ptr: initial.UnsafePointer(), Size: r.Size}})
	a.followElements(live, seen)
}

func (a *Assumption) holds() bool {
	for _, p := range a.parts {
		if !bytes.Equal(p.live.Bytes(), p.initial.Bytes()) {
			return false
		}
	}
	return !slices.ContainsFunc(a.maps, func(e entries) bool { return !e.hold() })
}
