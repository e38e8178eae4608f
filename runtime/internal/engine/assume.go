package engine

import (
	"bytes"
	"reflect"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// An Assumption is a package-level variable whose initial value a kernel has built in.
type Assumption struct {
	name  string
	parts []part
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

// follow notes the memory behind the pointers and slices in v.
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
	}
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
	return true
}
